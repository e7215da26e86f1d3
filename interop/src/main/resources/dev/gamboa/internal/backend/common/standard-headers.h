// The parts of the host's headers that mean something on a device. The compilers have printf,
// assert, malloc, memcpy and the math functions built in.
//
// Each section is a header under each of its names. It is for both compilers ("always"), for one,
// or for when the CUDA toolkit does not have it ("missing"). Those before float.h are the ones that
// nvcc and hipcc include unasked.

//// always: stddef.h
#ifndef NULL
#define NULL 0
#endif
#ifndef offsetof
#ifdef __CUDACC_RTC__
#define offsetof(type, member) ((size_t) &((type *) 0)->member)
#else
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
#endif
#ifdef __PTRDIFF_TYPE__
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

//// always: cstddef
#include <stddef.h>
namespace std {
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;
}

//// always: limits.h climits
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN ('\xff' > 0 ? 0 : SCHAR_MIN)
#define CHAR_MAX ('\xff' > 0 ? UCHAR_MAX : SCHAR_MAX)
#define SHRT_MIN (-SHRT_MAX - 1)
#define SHRT_MAX 0x7fff
#define USHRT_MAX 0xffff
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffff
#define LONG_MIN (-LONG_MAX - 1)
#if defined(__LP64__) || defined(_LP64)
#define LONG_MAX 0x7fffffffffffffffL
#else
#define LONG_MAX 0x7fffffffL
#endif
#define ULONG_MAX (LONG_MAX * 2UL + 1)
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 0x7fffffffffffffffLL
#define ULLONG_MAX 0xffffffffffffffffULL

//// always: stdint.h inttypes.h
// The 64-bit types are long long, as in the vendors' own headers for these compilers.
#define GAMBOA_INTEGERS(bits, type)                                        \
  typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t; \
  typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;
GAMBOA_INTEGERS(8, char)
GAMBOA_INTEGERS(16, short)
GAMBOA_INTEGERS(32, int)
GAMBOA_INTEGERS(64, long long)
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 0x7fffffff
#define UINT32_MAX 0xffffffffU
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX 0x7fffffffffffffffLL
#define UINT64_MAX 0xffffffffffffffffULL
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIu64 "llu"
#define PRIx64 "llx"

//// always: cstdint cinttypes
#include <stdint.h>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::intptr_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::uintptr_t;
using ::intmax_t; using ::uintmax_t; using ::size_t;
}

//// always: stdlib.h sys/types.h
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

//// always: cstdlib
#include <cstddef>
#include <stdlib.h>
namespace std {
using ::abs;
}

//// always: math.h
#ifdef __CUDACC_RTC__
#define INFINITY ((float) (1e300 * 1e300))
#define NAN (-(float) (INFINITY * 0.0f))
#else
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#endif
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double) INFINITY)
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

//// always: cmath
#include <math.h>
namespace std {
using ::abs; using ::acos; using ::acosh; using ::asin; using ::asinh; using ::atan; using ::atan2;
using ::atanh; using ::cbrt; using ::ceil; using ::copysign; using ::cos; using ::cosh; using ::erf;
using ::erfc; using ::exp; using ::exp2; using ::expm1; using ::fabs; using ::fdim; using ::floor;
using ::fma; using ::fmax; using ::fmin; using ::fmod; using ::frexp; using ::hypot; using ::ilogb;
using ::isfinite; using ::isinf; using ::isnan; using ::ldexp; using ::lgamma; using ::llrint;
using ::llround; using ::log; using ::log10; using ::log1p; using ::log2; using ::logb; using ::lrint;
using ::lround; using ::modf; using ::nearbyint; using ::nextafter; using ::pow; using ::remainder;
using ::rint; using ::round; using ::scalbn; using ::signbit; using ::sin; using ::sinh; using ::sqrt;
using ::tan; using ::tanh; using ::tgamma; using ::trunc;
using ::cosf; using ::expf; using ::fabsf; using ::fmaxf; using ::fminf; using ::logf; using ::powf;
using ::sinf; using ::sqrtf; using ::tanhf;
}

//// always: float.h cfloat
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_TRUE_MIN 1.40129846432481707092e-45F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_EPSILON 2.22044604925031308085e-16
#define DBL_TRUE_MIN 4.94065645841246544177e-324

//// always: assert.h cassert
#ifdef NDEBUG
#undef assert
#define assert(condition) ((void) 0)
#elif !defined(assert) && !defined(__CUDACC_RTC__)
#define assert(condition) ((condition) ? (void) 0 : __builtin_trap())
#endif

//// always: stdio.h string.h strings.h memory.h time.h stdbool.h stdarg.h ctype.h errno.h unistd.h sys/time.h
#include <stddef.h>

//// always: cstdio
#include <cstddef>
namespace std {
using ::printf;
}

//// always: cstring
#include <cstddef>
namespace std {
using ::memcpy;
using ::memset;
}

//// always: ctime iostream iomanip fstream sstream string vector
#include <cstddef>

//// nvrtc: type_traits
#include <cuda/std/type_traits>
namespace std { using namespace ::cuda::std; }

//// nvrtc: limits
#include <cuda/std/limits>
namespace std { using ::cuda::std::numeric_limits; }

//// nvrtc: utility
#include <cuda/std/utility>
namespace std { using namespace ::cuda::std; }

//// hiprtc: type_traits
// Before ROCm 7, hiprtc declares a few of these in std itself, and those then come first.
#include <cstddef>
namespace gamboa_std {
template <class T, T v> struct integral_constant {
  static constexpr T value = v;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const { return v; }
  constexpr T operator()() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
}
namespace std { using namespace ::gamboa_std; }
namespace gamboa_std {
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool v, class T = void> using enable_if_t = typename enable_if<v, T>::type;
template <bool, class T, class F> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool v, class T, class F> using conditional_t = typename conditional<v, T, F>::type;
template <class...> using void_t = void;
template <class T> __device__ T &&declval();

#define GAMBOA_CHANGE(name, ...)                                   \
  template <class T> struct name { using type = __VA_ARGS__; };    \
  template <class T> using name##_t = typename name<T>::type;
#define GAMBOA_CASE(name, from, to) template <class T> struct name<from> { using type = to; };
#define GAMBOA_TEST(name, ...)                                              \
  template <class T> struct name : std::integral_constant<bool, (__VA_ARGS__)> {}; \
  template <class T> constexpr bool name##_v = name<T>::value;
#define GAMBOA_PAIR(name, ...)                                                       \
  template <class T, class U> struct name : std::integral_constant<bool, (__VA_ARGS__)> {}; \
  template <class T, class U> constexpr bool name##_v = name<T, U>::value;
GAMBOA_CHANGE(remove_const, T) GAMBOA_CASE(remove_const, const T, T)
GAMBOA_CHANGE(remove_volatile, T) GAMBOA_CASE(remove_volatile, volatile T, T)
GAMBOA_CHANGE(remove_cv, remove_const_t<remove_volatile_t<T>>)
GAMBOA_CHANGE(remove_reference, T) GAMBOA_CASE(remove_reference, T &, T) GAMBOA_CASE(remove_reference, T &&, T)
GAMBOA_CHANGE(remove_cvref, remove_cv_t<remove_reference_t<T>>)
GAMBOA_CHANGE(remove_pointer, T) GAMBOA_CASE(remove_pointer, T *, T) GAMBOA_CASE(remove_pointer, T *const, T)
GAMBOA_CASE(remove_pointer, T *volatile, T) GAMBOA_CASE(remove_pointer, T *const volatile, T)
GAMBOA_CHANGE(add_const, const T)
GAMBOA_CHANGE(add_pointer, remove_reference_t<T> *)
GAMBOA_CHANGE(underlying_type, __underlying_type(T))
template <class T> __device__ T by_value(T);
GAMBOA_CHANGE(decay, decltype(by_value(declval<T>())))
template <class T, class U> struct common_type { using type = decay_t<decltype(true ? declval<T>() : declval<U>())>; };
template <class T, class U> using common_type_t = typename common_type<T, U>::type;

GAMBOA_PAIR(is_same, __is_same(T, U))
GAMBOA_PAIR(is_base_of, __is_base_of(T, U))
template <class T> __device__ void accept(T);
template <class T, class U> __device__ auto converts(int) -> decltype(accept<U>(declval<T>()), true_type());
template <class T, class U> __device__ false_type converts(...);
GAMBOA_PAIR(is_convertible, decltype(converts<T, U>(0))::value)
template <class T, class... Others> constexpr bool is_one_of = (__is_same(remove_cv_t<T>, Others) || ...);
GAMBOA_TEST(is_void, is_one_of<T, void>)
GAMBOA_TEST(is_integral, is_one_of<T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t, short,
                                   unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long>)
GAMBOA_TEST(is_floating_point, is_one_of<T, float, double, long double>)
GAMBOA_TEST(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
template <class T> using number = conditional_t<is_arithmetic_v<T>, T, bool>;
GAMBOA_TEST(is_signed, number<T>(-1) < number<T>(0))
GAMBOA_TEST(is_unsigned, is_arithmetic_v<T> && !is_signed_v<T>)
GAMBOA_TEST(is_const, !__is_same(T, remove_const_t<T>))
GAMBOA_TEST(is_pointer, !__is_same(T, remove_pointer_t<T>))
GAMBOA_TEST(is_reference, !__is_same(T, remove_reference_t<T>))
GAMBOA_TEST(is_enum, __is_enum(T))
GAMBOA_TEST(is_class, __is_class(T))
GAMBOA_TEST(is_empty, __is_empty(T))
GAMBOA_TEST(is_trivially_copyable, __is_trivially_copyable(T))
GAMBOA_TEST(is_standard_layout, __is_standard_layout(T))
template <class T, class Char, class Short, class Int, class Long, class LongLong>
using of_rank = conditional_t<sizeof(T) == 1, Char, conditional_t<sizeof(T) == 2, Short,
    conditional_t<is_one_of<T, long long, unsigned long long>, LongLong,
    conditional_t<sizeof(T) == 8 || is_one_of<T, long, unsigned long>, Long, Int>>>>;
GAMBOA_CHANGE(make_signed, of_rank<T, signed char, short, int, long, long long>)
GAMBOA_CHANGE(make_unsigned, of_rank<T, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>)
GAMBOA_CASE(make_signed, const T, const make_signed_t<T>)
GAMBOA_CASE(make_unsigned, const T, const make_unsigned_t<T>)
}
#if HIP_VERSION_MAJOR == 6
// Its own say no to a const int.
template <class T> struct std::is_integral<const T> : gamboa_std::is_integral<T> {};
template <class T> struct std::is_floating_point<const T> : gamboa_std::is_floating_point<T> {};
template <class T> struct std::is_arithmetic<const T> : gamboa_std::is_arithmetic<T> {};
#endif

//// hiprtc: limits
#include <cfloat>
#include <type_traits>
namespace gamboa_std {
template <class T> struct numeric_limits {
  static_assert(is_integral_v<T>, "numeric_limits has only the built-in types here");
  static constexpr bool is_specialized = true, is_integer = true, is_signed = is_signed_v<T>;
  static constexpr bool has_infinity = false, has_quiet_NaN = false;
  static constexpr int digits = is_one_of<T, bool> ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr T max() { return T(~0ULL >> (64 - digits)); }
  static constexpr T min() { return is_signed ? T(-1 - max()) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T infinity() { return 0; }
  static constexpr T quiet_NaN() { return 0; }
};
#define GAMBOA_LIMITS(T, NAME)                                                     \
  template <> struct numeric_limits<T> {                                           \
    static constexpr bool is_specialized = true, is_integer = false, is_signed = true; \
    static constexpr bool has_infinity = true, has_quiet_NaN = true;               \
    static constexpr int digits = NAME##_MANT_DIG;                                 \
    static constexpr T max() { return NAME##_MAX; }                                \
    static constexpr T min() { return NAME##_MIN; }                                \
    static constexpr T lowest() { return -NAME##_MAX; }                            \
    static constexpr T epsilon() { return NAME##_EPSILON; }                        \
    static constexpr T infinity() { return __builtin_inff(); }                     \
    static constexpr T quiet_NaN() { return __builtin_nanf(""); }                  \
  };
GAMBOA_LIMITS(float, FLT)
GAMBOA_LIMITS(double, DBL)
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
}

//// hiprtc: utility
#include <type_traits>
namespace gamboa_std {
template <class T> constexpr remove_reference_t<T> &&move(T &&v) { return static_cast<remove_reference_t<T> &&>(v); }
template <class T> constexpr T &&forward(remove_reference_t<T> &v) { return static_cast<T &&>(v); }
template <class T> constexpr void swap(T &a, T &b) { T old = move(a); a = move(b); b = move(old); }
template <class T, class U> struct pair { T first; U second; };
}

//// always: algorithm
namespace std {
template <class T> __device__ constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
}

//// hiprtc: hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_fp16.h hip/hip_vector_types.h cuda_fp16.h
#include <stddef.h>

//// nvrtc: hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_vector_types.h
#include <stddef.h>
#define __HIP_PLATFORM_NVIDIA__ 1
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

//// nvrtc: hip/hip_fp16.h
#include <cuda_fp16.h>

//// nvrtc: hip/hip_cooperative_groups.h
#include <cooperative_groups.h>

//// missing: cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h vector_types.h vector_functions.h
#include <stddef.h>
