// Maps the portable subset of OpenCL C onto NVRTC and hiprtc. Neither has system headers.
#ifdef __HIP__
#pragma clang force_cuda_host_device begin
#endif

#undef __local
#define __kernel extern "C" __global__
#define __global
#define __private
#define __local __shared__
#define __constant const
#define restrict __restrict__
#define GAMBOA_OVERLOAD static inline

// OpenCL's long has 64 bits, which Windows's has not.
#ifdef __LP64__
typedef long gamboa_long;
typedef unsigned long gamboa_ulong;
#else
typedef long long gamboa_long;
typedef unsigned long long gamboa_ulong;
#endif
typedef unsigned char gamboa_uchar;
typedef unsigned short gamboa_ushort;
typedef unsigned int gamboa_uint;
#define uchar gamboa_uchar
#define ushort gamboa_ushort
#define uint gamboa_uint
#define ulong gamboa_ulong

#define GAMBOA_AXIS(v, d, otherwise) ((d) == 0 ? v.x : (d) == 1 ? v.y : (d) == 2 ? v.z : otherwise)
static inline size_t get_local_id(uint d) { return GAMBOA_AXIS(threadIdx, d, 0u); }
static inline size_t get_group_id(uint d) { return GAMBOA_AXIS(blockIdx, d, 0u); }
static inline size_t get_local_size(uint d) { return GAMBOA_AXIS(blockDim, d, 1u); }
static inline size_t get_num_groups(uint d) { return GAMBOA_AXIS(gridDim, d, 1u); }
static inline size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }
static inline size_t get_global_id(uint d) { return get_group_id(d) * get_local_size(d) + get_local_id(d); }

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define barrier(flags) __syncthreads()
#define mem_fence(flags) __threadfence()

template <class To, class From> static inline To gamboa_bits(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs a value of the same size");
  union { From from; To to; } both = {from};
  return both.to;
}
#define as_int(x) gamboa_bits<int>(x)
#define as_uint(x) gamboa_bits<uint>(x)
#define as_long(x) gamboa_bits<gamboa_long>(x)
#define as_ulong(x) gamboa_bits<ulong>(x)
#define as_float(x) gamboa_bits<float>(x)
#define as_double(x) gamboa_bits<double>(x)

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

// OpenCL's common and integer functions. The C math functions are the compiler's own.
template <class A, class B> static inline auto gamboa_min(A a, B b) -> decltype(a + b) { return b < a ? b : a; }
template <class A, class B> static inline auto gamboa_max(A a, B b) -> decltype(a + b) { return a < b ? b : a; }
static inline uint gamboa_abs(int x) { return x < 0 ? 0u - x : x; }
static inline uint gamboa_abs(uint x) { return x; }
static inline ulong gamboa_abs(gamboa_long x) { return x < 0 ? (ulong)0 - x : x; }
static inline ulong gamboa_abs(ulong x) { return x; }
#undef min
#undef max
#define min gamboa_min
#define max gamboa_max
#define abs gamboa_abs
template <class T, class L, class H> static inline T clamp(T x, L low, H high) { return min(max(x, (T)low), (T)high); }
template <class A, class B, class C> static inline auto mad(A a, B b, C c) -> decltype(a * b + c) { return a * b + c; }
template <class T> static inline T mix(T a, T b, T t) { return a + (b - a) * t; }
template <class T> static inline T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }
template <class T> static inline T sign(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x == x ? x : (T)0; }
template <class T> static inline T degrees(T x) { return x * (T)57.295779513082320877; }
template <class T> static inline T radians(T x) { return x * (T)0.017453292519943295769; }
template <class T> static inline T gamboa_unsigned_bits(T x, bool leading) {
  unsigned long long bits = (unsigned long long)x << (64 - 8 * sizeof(T));
  return (T)(!leading ? __popcll(bits) : bits == 0 ? 8 * sizeof(T) : __clzll((long long)bits));
}
#define popcount(x) gamboa_unsigned_bits(x, false)
#define clz(x) gamboa_unsigned_bits(x, true)

#undef INFINITY
#undef NAN
#undef M_PI
#undef M_E
#undef FLT_MAX
#undef FLT_MIN
#undef FLT_EPSILON
#undef DBL_MAX
#undef DBL_MIN
#undef DBL_EPSILON
#undef INT_MAX
#undef INT_MIN
#undef UINT_MAX
#undef LONG_MAX
#undef LONG_MIN
#undef ULONG_MAX
#define INFINITY as_float(0x7f800000)
#define NAN as_float(0x7fc00000)
#define M_PI 3.14159265358979323846
#define M_PI_F 3.14159265358979323846f
#define M_E 2.71828182845904523536
#define M_E_F 2.71828182845904523536f
#define FLT_MAX 3.40282346638528859812e+38f
#define FLT_MIN 1.17549435082228750797e-38f
#define FLT_EPSILON 1.1920928955078125e-7f
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_EPSILON 2.22044604925031308085e-16
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX ((gamboa_long)9223372036854775807LL)
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX ((ulong)-1)

#define GAMBOA_HAS_DOUBLE
#define GAMBOA_LOCAL_POINTER
#ifndef __LP64__
#define long long long
#endif
