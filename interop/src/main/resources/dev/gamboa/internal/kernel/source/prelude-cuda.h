// Maps OpenCL C's qualifiers, types and constants onto NVRTC and hiprtc. Neither has system headers.
#ifdef __HIP__
#pragma clang force_cuda_host_device begin
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#elif defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
// OpenCL's pragmas, the built-ins that a source leaves unused, and C's conversions in initializers.
#pragma nv_diag_suppress 161, 177, 2361, 2362
#endif

#undef __local
#define __local __shared__
#define GAMBOA_KERNEL extern "C" __global__
#define GAMBOA_GROUP(x, y, z) __launch_bounds__((x) * (y) * (z))
#define restrict __restrict__
#define register
#define GAMBOA_OVERLOAD static inline
#define GAMBOA_HAS_DOUBLE
#ifndef NULL
#define NULL 0
#endif

// OpenCL's long has 64 bits, which Windows's has not. Its char is signed, which Arm's is not.
#ifdef __LP64__
typedef long gamboa_long;
typedef unsigned long ulong;
#define GAMBOA_LONG(digits) digits##L
#else
typedef long long gamboa_long;
typedef unsigned long long gamboa_ulong;
#define ulong gamboa_ulong
#define GAMBOA_LONG(digits) digits##LL
#endif
#if '\377' > 0
#define GAMBOA_CHAR_IS_UNSIGNED
typedef signed char gamboa_char;
#else
typedef char gamboa_char;
#endif
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

template <class T> using gamboa_same = T;
template <class T> struct gamboa_referent { typedef T type; };
template <class T> struct gamboa_referent<T &> { typedef T type; };
template <class T> struct gamboa_referent<T &&> { typedef T type; };
template <class T> using gamboa_typeof = typename gamboa_referent<T>::type;

namespace gamboa {}
using namespace gamboa;

// Pointers have no address space. A __local parameter arrives as an offset into dynamic shared memory.
#define GAMBOA_LOCAL_POINTER
template <class F> struct gamboa_parameter;
template <class P> struct gamboa_parameter<void(P)> { typedef P type; };
struct alignas(16) gamboa_aligned { uchar bytes[16]; };
#define GAMBOA_LOCAL_POINTER_TO(name, offset, declaration)            \
  typedef gamboa_parameter<void(declaration)>::type offset##_type;    \
  offset##_type name = (offset##_type)((uchar *)gamboa_dynamic_local + (uint)offset);

// Empty kernels, whose names and parameter sizes tell the library what the code has no other place for.
template <int size> struct gamboa_bytes { char bytes[size]; };
#define GAMBOA_MARK_LOCAL(index, name) GAMBOA_KERNEL void gamboa_local_##index##_##name() {}
#define GAMBOA_MARK_GROUP(name, x, y, z) \
  GAMBOA_KERNEL void gamboa_group_##name(gamboa_bytes<(x)>, gamboa_bytes<(y)>, gamboa_bytes<(z)>) {}

// A shift counts modulo the width. `a << gamboa_shift << b` groups as `a << b` does.
enum gamboa_shift_tag { gamboa_shift };
template <class T> struct gamboa_shifted { T value; };
template <class N> struct gamboa_counted { N bits; };
struct gamboa_count {
  template <class N> gamboa_counted<N> operator=(N count) const { return {count}; }
};
#define GAMBOA_SHIFT(op, assign, operand)                                                                \
  template <class T> static constexpr auto operator op(T a, gamboa_shift_tag) -> gamboa_shifted<decltype(+a)> { \
    return {+a};                                                                                         \
  }                                                                                                      \
  template <class T, class N> static constexpr T operator op(gamboa_shifted<T> a, N count) {             \
    return (T)(operand op (count & (8 * sizeof(T) - 1)));                                                \
  }                                                                                                      \
  template <class T, class N> static inline auto operator assign(T &a, gamboa_counted<N> count) -> decltype(gamboa_value(a)) { \
    decltype(gamboa_value(a)) result = a op gamboa_shift op count.bits;                                  \
    a = result;                                                                                          \
    return result;                                                                                       \
  }
template <class T> T gamboa_value(T);
GAMBOA_SHIFT(<<, <<=, (ulong)a.value)
GAMBOA_SHIFT(>>, >>=, a.value)

#define GAMBOA_AXIS(v, d, otherwise) ((d) == 0 ? v.x : (d) == 1 ? v.y : (d) == 2 ? v.z : otherwise)
static inline size_t get_local_id(uint d) { return GAMBOA_AXIS(threadIdx, d, 0u); }
static inline size_t get_group_id(uint d) { return GAMBOA_AXIS(blockIdx, d, 0u); }
static inline size_t get_local_size(uint d) { return GAMBOA_AXIS(blockDim, d, 1u); }
static inline size_t get_num_groups(uint d) { return GAMBOA_AXIS(gridDim, d, 1u); }
static inline size_t get_global_size(uint d) { return get_num_groups(d) * get_local_size(d); }
static inline size_t get_global_id(uint d) { return get_group_id(d) * get_local_size(d) + get_local_id(d); }
namespace gamboa {
static inline size_t get_global_offset(uint) { return 0; }
static inline uint get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }
}

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
#define barrier(flags) __syncthreads()
#define mem_fence(flags) __threadfence()
#define read_mem_fence(flags) __threadfence()
#define write_mem_fence(flags) __threadfence()

// A comparison is a bool here and an int in C.
template <class T> struct gamboa_in_c { typedef T type; };
template <> struct gamboa_in_c<bool> { typedef int type; };
template <class To, class From> static inline To gamboa_bits(From from) {
  typedef typename gamboa_in_c<From>::type Same;
  static_assert(sizeof(To) == sizeof(Same), "as_type needs a value of the same size");
  union { Same from; To to; } both = {from};
  return both.to;
}
#define as_char(x) gamboa_bits<gamboa_char>(x)
#define as_uchar(x) gamboa_bits<uchar>(x)
#define as_short(x) gamboa_bits<short>(x)
#define as_ushort(x) gamboa_bits<ushort>(x)
#define as_int(x) gamboa_bits<int>(x)
#define as_uint(x) gamboa_bits<uint>(x)
#define as_long(x) gamboa_bits<gamboa_long>(x)
#define as_ulong(x) gamboa_bits<ulong>(x)
#define as_float(x) gamboa_bits<float>(x)
#define as_double(x) gamboa_bits<double>(x)
