// Atomics. The devices' own take no volatile pointers, and 64-bit integers only as long long.
template <class T> struct gamboa_atomic { typedef T value; typedef T ordered; typedef T bits; };
template <> struct gamboa_atomic<gamboa_long> { typedef gamboa_long value; typedef long long ordered; typedef unsigned long long bits; };
template <> struct gamboa_atomic<ulong> { typedef ulong value; typedef unsigned long long ordered; typedef unsigned long long bits; };
#define GAMBOA_ATOMIC(name, native, as)                                                  \
  template <class T> static inline T name(volatile T *p, typename gamboa_atomic<T>::value v) { \
    return (T)native((typename gamboa_atomic<T>::as *)p, (typename gamboa_atomic<T>::as)v);    \
  }
GAMBOA_ATOMIC(atomic_add, atomicAdd, bits)
GAMBOA_ATOMIC(atomic_xchg, atomicExch, bits)
template <class T> static inline T atomic_sub(volatile T *p, typename gamboa_atomic<T>::value v) { return atomic_add(p, (T)0 - v); }
template <class T> static inline T atomic_inc(volatile T *p) { return atomic_add(p, (T)1); }
template <class T> static inline T atomic_dec(volatile T *p) { return atomic_sub(p, (T)1); }
template <class T> static inline T atomic_cmpxchg(volatile T *p, typename gamboa_atomic<T>::value expected, typename gamboa_atomic<T>::value v) {
  typedef typename gamboa_atomic<T>::bits bits;
  return (T)atomicCAS((bits *)p, (bits)expected, (bits)v);
}
#ifdef __HIPCC_RTC__
// PCIe has only add, swap and compare-and-swap. On host memory an AMD card drops any other atomic.
#define GAMBOA_ATOMIC_LOOP(name, result)                                                       \
  template <class T> static inline T name(volatile T *p, typename gamboa_atomic<T>::value v) { \
    for (T old = *p, seen;; old = seen)                                                        \
      if ((seen = atomic_cmpxchg(p, old, (T)(result))) == old) return old;                     \
  }
GAMBOA_ATOMIC_LOOP(atomic_and, old & v)
GAMBOA_ATOMIC_LOOP(atomic_or, old | v)
GAMBOA_ATOMIC_LOOP(atomic_xor, old ^ v)
GAMBOA_ATOMIC_LOOP(atomic_min, v < old ? v : old)
GAMBOA_ATOMIC_LOOP(atomic_max, old < v ? v : old)
#else
GAMBOA_ATOMIC(atomic_and, atomicAnd, bits)
GAMBOA_ATOMIC(atomic_or, atomicOr, bits)
GAMBOA_ATOMIC(atomic_xor, atomicXor, bits)
GAMBOA_ATOMIC(atomic_min, atomicMin, ordered)
GAMBOA_ATOMIC(atomic_max, atomicMax, ordered)
#endif

#define atom_add atomic_add
#define atom_sub atomic_sub
#define atom_xchg atomic_xchg
#define atom_inc atomic_inc
#define atom_dec atomic_dec
#define atom_cmpxchg atomic_cmpxchg
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor
