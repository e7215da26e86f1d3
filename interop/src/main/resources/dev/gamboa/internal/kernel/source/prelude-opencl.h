// Adds to OpenCL C what the portable subset has beyond version 1.2.
#define GAMBOA_OVERLOAD static inline __attribute__((overloadable))

#define GAMBOA_LOCAL_POINTER __local
#define GAMBOA_LONG(digits) digits##L

#ifndef GAMBOA_HAS_SUB_GROUPS
#elif defined(cl_khr_subgroups) && defined(cl_khr_subgroup_shuffle) && __OPENCL_C_VERSION__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#else
#undef sub_group_shuffle
#define sub_group_shuffle(x, lane) intel_sub_group_shuffle(x, lane)
#undef sub_group_shuffle_xor
#define sub_group_shuffle_xor(x, mask) intel_sub_group_shuffle_xor(x, mask)
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define GAMBOA_HAS_DOUBLE
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// Each atomic_ function also takes 64-bit integers, and add and sub take floating point.
#define GAMBOA_ATOMIC_IN(space, T, name, native) \
  GAMBOA_OVERLOAD T gamboa_atomic_##name(volatile space T *p, T v) { return native(p, v); }
#define GAMBOA_ATOMIC(T, name, native) \
  GAMBOA_ATOMIC_IN(__global, T, name, native) GAMBOA_ATOMIC_IN(__local, T, name, native)
#define GAMBOA_COUNTERS_IN(space, T, prefix)                                              \
  GAMBOA_OVERLOAD T gamboa_atomic_inc(volatile space T *p) { return prefix##inc(p); }     \
  GAMBOA_OVERLOAD T gamboa_atomic_dec(volatile space T *p) { return prefix##dec(p); }     \
  GAMBOA_OVERLOAD T gamboa_atomic_cmpxchg(volatile space T *p, T expected, T v) {         \
    return prefix##cmpxchg(p, expected, v);                                               \
  }
#define GAMBOA_BASE_ATOMICS(T, prefix)                                                    \
  GAMBOA_ATOMIC(T, add, prefix##add) GAMBOA_ATOMIC(T, sub, prefix##sub)                   \
  GAMBOA_ATOMIC(T, xchg, prefix##xchg)                                                    \
  GAMBOA_COUNTERS_IN(__global, T, prefix) GAMBOA_COUNTERS_IN(__local, T, prefix)
#define GAMBOA_EXTENDED_ATOMICS(T, prefix)                                                \
  GAMBOA_ATOMIC(T, least, prefix##min) GAMBOA_ATOMIC(T, most, prefix##max)                \
  GAMBOA_ATOMIC(T, and, prefix##and) GAMBOA_ATOMIC(T, or, prefix##or)                     \
  GAMBOA_ATOMIC(T, xor, prefix##xor)
#define GAMBOA_FLOATING_ATOMICS(space, T, Bits)                                           \
  GAMBOA_OVERLOAD T gamboa_atomic_add(volatile space T *p, T v) {                         \
    Bits seen = 0, expected;                                                              \
    do {                                                                                  \
      expected = seen;                                                                    \
      seen = gamboa_atomic_cmpxchg((volatile space Bits *)p, expected,                    \
                                   as_##Bits(as_##T(expected) + v));                      \
    } while (seen != expected);                                                           \
    return as_##T(seen);                                                                  \
  }                                                                                       \
  GAMBOA_OVERLOAD T gamboa_atomic_sub(volatile space T *p, T v) { return gamboa_atomic_add(p, -v); }

GAMBOA_BASE_ATOMICS(int, atomic_) GAMBOA_EXTENDED_ATOMICS(int, atomic_)
GAMBOA_BASE_ATOMICS(uint, atomic_) GAMBOA_EXTENDED_ATOMICS(uint, atomic_)
GAMBOA_ATOMIC(float, xchg, atomic_xchg)
GAMBOA_FLOATING_ATOMICS(__global, float, uint) GAMBOA_FLOATING_ATOMICS(__local, float, uint)
#ifdef cl_khr_int64_base_atomics
GAMBOA_BASE_ATOMICS(long, atom_) GAMBOA_BASE_ATOMICS(ulong, atom_)
#ifdef GAMBOA_HAS_DOUBLE
GAMBOA_FLOATING_ATOMICS(__global, double, ulong) GAMBOA_FLOATING_ATOMICS(__local, double, ulong)
#endif
#endif
#ifdef cl_khr_int64_extended_atomics
GAMBOA_EXTENDED_ATOMICS(long, atom_) GAMBOA_EXTENDED_ATOMICS(ulong, atom_)
#endif

#undef atomic_add
#define atomic_add gamboa_atomic_add
#undef atomic_sub
#define atomic_sub gamboa_atomic_sub
#undef atomic_xchg
#define atomic_xchg gamboa_atomic_xchg
#undef atomic_inc
#define atomic_inc gamboa_atomic_inc
#undef atomic_dec
#define atomic_dec gamboa_atomic_dec
#undef atomic_cmpxchg
#define atomic_cmpxchg gamboa_atomic_cmpxchg
#undef atomic_min
#define atomic_min gamboa_atomic_least
#undef atomic_max
#define atomic_max gamboa_atomic_most
#undef atomic_and
#define atomic_and gamboa_atomic_and
#undef atomic_or
#define atomic_or gamboa_atomic_or
#undef atomic_xor
#define atomic_xor gamboa_atomic_xor

// C's names for the float functions.
#define acosf(x) acos((float)(x))
#define acoshf(x) acosh((float)(x))
#define asinf(x) asin((float)(x))
#define asinhf(x) asinh((float)(x))
#define atanf(x) atan((float)(x))
#define atanhf(x) atanh((float)(x))
#define cbrtf(x) cbrt((float)(x))
#define ceilf(x) ceil((float)(x))
#define cosf(x) cos((float)(x))
#define coshf(x) cosh((float)(x))
#define cospif(x) cospi((float)(x))
#define erff(x) erf((float)(x))
#define erfcf(x) erfc((float)(x))
#define expf(x) exp((float)(x))
#define exp2f(x) exp2((float)(x))
#define exp10f(x) exp10((float)(x))
#define expm1f(x) expm1((float)(x))
#define fabsf(x) fabs((float)(x))
#define floorf(x) floor((float)(x))
#define lgammaf(x) lgamma((float)(x))
#define logf(x) log((float)(x))
#define log10f(x) log10((float)(x))
#define log1pf(x) log1p((float)(x))
#define log2f(x) log2((float)(x))
#define logbf(x) logb((float)(x))
#define rintf(x) rint((float)(x))
#define roundf(x) round((float)(x))
#define rsqrtf(x) rsqrt((float)(x))
#define sinf(x) sin((float)(x))
#define sinhf(x) sinh((float)(x))
#define sinpif(x) sinpi((float)(x))
#define sqrtf(x) sqrt((float)(x))
#define tanf(x) tan((float)(x))
#define tanhf(x) tanh((float)(x))
#define tgammaf(x) tgamma((float)(x))
#define truncf(x) trunc((float)(x))
#define atan2f(x, y) atan2((float)(x), (float)(y))
#define copysignf(x, y) copysign((float)(x), (float)(y))
#define fdimf(x, y) fdim((float)(x), (float)(y))
#define fmaxf(x, y) fmax((float)(x), (float)(y))
#define fminf(x, y) fmin((float)(x), (float)(y))
#define fmodf(x, y) fmod((float)(x), (float)(y))
#define hypotf(x, y) hypot((float)(x), (float)(y))
#define nextafterf(x, y) nextafter((float)(x), (float)(y))
#define powf(x, y) pow((float)(x), (float)(y))
#define remainderf(x, y) remainder((float)(x), (float)(y))
#define ldexpf(x, n) ldexp((float)(x), (int)(n))
#define fmaf(x, y, z) fma((float)(x), (float)(y), (float)(z))
