// CUDA's math library on top of the host's. Each function comes as name(double), name(float) and
// namef(float).

#define __GAMBOA_MATH(Double, Float, name, doubles, floats, arguments)            \
    inline Double name doubles { return __builtin_##name arguments; }             \
    inline Float name floats { return __builtin_##name##f arguments; }            \
    inline Float name##f floats { return __builtin_##name##f arguments; }
#define __GAMBOA_1(name) __GAMBOA_MATH(double, float, name, (double x), (float x), (x))
#define __GAMBOA_2(name) \
    __GAMBOA_MATH(double, float, name, (double x, double y), (float x, float y), (x, y))
#define __GAMBOA_TO(T, name) __GAMBOA_MATH(T, T, name, (double x), (float x), (x))
#define __GAMBOA_SCALE(T, name) \
    __GAMBOA_MATH(double, float, name, (double x, T n), (float x, T n), (x, n))

__GAMBOA_1(sin) __GAMBOA_1(cos) __GAMBOA_1(tan) __GAMBOA_1(asin) __GAMBOA_1(acos) __GAMBOA_1(atan)
__GAMBOA_1(sinh) __GAMBOA_1(cosh) __GAMBOA_1(tanh)
__GAMBOA_1(asinh) __GAMBOA_1(acosh) __GAMBOA_1(atanh)
__GAMBOA_1(exp) __GAMBOA_1(exp2) __GAMBOA_1(exp10) __GAMBOA_1(expm1)
__GAMBOA_1(log) __GAMBOA_1(log2) __GAMBOA_1(log10) __GAMBOA_1(log1p) __GAMBOA_1(logb)
__GAMBOA_1(sqrt) __GAMBOA_1(cbrt) __GAMBOA_1(fabs)
__GAMBOA_1(erf) __GAMBOA_1(erfc) __GAMBOA_1(lgamma) __GAMBOA_1(tgamma)
__GAMBOA_1(j0) __GAMBOA_1(j1) __GAMBOA_1(y0) __GAMBOA_1(y1)
__GAMBOA_1(floor) __GAMBOA_1(ceil) __GAMBOA_1(trunc) __GAMBOA_1(round) __GAMBOA_1(rint)
__GAMBOA_1(nearbyint)
__GAMBOA_2(pow) __GAMBOA_2(atan2) __GAMBOA_2(hypot) __GAMBOA_2(fmod) __GAMBOA_2(remainder)
__GAMBOA_2(fmin) __GAMBOA_2(fmax) __GAMBOA_2(fdim) __GAMBOA_2(copysign) __GAMBOA_2(nextafter)
__GAMBOA_TO(int, ilogb) __GAMBOA_TO(long, lrint) __GAMBOA_TO(long, lround)
__GAMBOA_TO(long long, llrint) __GAMBOA_TO(long long, llround)
__GAMBOA_SCALE(int, ldexp) __GAMBOA_SCALE(int, scalbn) __GAMBOA_SCALE(long, scalbln)
__GAMBOA_MATH(double, float, fma, (double x, double y, double z), (float x, float y, float z),
              (x, y, z))

inline double nan(const char *) { return __builtin_nan(""); }
inline float nanf(const char *) { return __builtin_nanf(""); }
inline float pow(float x, int n) { return powf(x, n); }
inline double pow(double x, int n) { return pow(x, (double)n); }
inline double copysign(double x, float y) { return copysign(x, (double)y); }
inline double copysign(float x, double y) { return copysign((double)x, y); }
inline double min(float a, double b) { return fmin((double)a, b); }
inline double min(double a, float b) { return fmin(a, (double)b); }
inline double max(float a, double b) { return fmax((double)a, b); }
inline double max(double a, float b) { return fmax(a, (double)b); }

// Reducing the argument exactly first gives exact zeros at the integers.
inline double __gamboa_sinpi(double x) {
    double turn = remainder(x, 2.0);
    if (fabs(turn) > 0.5) turn = copysign(1.0, turn) - turn;
    return turn == 0 ? copysign(0.0, x) : sin(turn * 3.14159265358979323846);
}

#define __GAMBOA_EXTRA(name, formula)                       \
    inline double name(double x) { return formula; }        \
    inline float name(float x) { return name((double)x); }  \
    inline float name##f(float x) { return name(x); }
__GAMBOA_EXTRA(rsqrt, 1 / sqrt(x))
__GAMBOA_EXTRA(rcbrt, 1 / cbrt(x))
__GAMBOA_EXTRA(sinpi, __gamboa_sinpi(x))
__GAMBOA_EXTRA(cospi, __gamboa_sinpi(0.5 - fabs(remainder(x, 2.0))))
__GAMBOA_EXTRA(normcdf, erfc(-x * 0.70710678118654752440) / 2)
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return rhypot(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline float norm3df(float x, float y, float z) { return norm3d(x, y, z); }

// Results go through a local, since a store made inside libm would not be checked.
#define __GAMBOA_TWO_RESULTS(T, suffix, builtin)                                                  \
    inline T frexp##suffix(T x, int *e) { int r; x = __builtin_frexp##builtin(x, &r); *e = r; return x; } \
    inline T modf##suffix(T x, T *i) { T r; x = __builtin_modf##builtin(x, &r); *i = r; return x; } \
    inline T remquo##suffix(T x, T y, int *q) {                                                   \
        int r; x = __builtin_remquo##builtin(x, y, &r); *q = r; return x;                         \
    }                                                                                             \
    inline void sincos##suffix(T x, T *s, T *c) { *s = sin(x), *c = cos(x); }                     \
    inline void sincospi##suffix(T x, T *s, T *c) { *s = sinpi(x), *c = cospi(x); }
__GAMBOA_TWO_RESULTS(double, , )
__GAMBOA_TWO_RESULTS(float, , f)
__GAMBOA_TWO_RESULTS(float, f, f)

#define __GAMBOA_PER_TYPE(T, letter)                                        \
    inline T abs(T x) { return fabs(x); }                                   \
    inline T min(T a, T b) { return fmin(a, b); }                           \
    inline T max(T a, T b) { return fmax(a, b); }                           \
    inline int isnan(T x) { return __builtin_isnan(x); }                    \
    inline int isinf(T x) { return __builtin_isinf(x) != 0; }               \
    inline int isfinite(T x) { return __builtin_isfinite(x); }              \
    inline int signbit(T x) { return __builtin_signbit(x) != 0; }           \
    inline T __##letter##add_rn(T a, T b) { return a + b; }                 \
    inline T __##letter##sub_rn(T a, T b) { return a - b; }                 \
    inline T __##letter##mul_rn(T a, T b) { return a * b; }                 \
    inline T __##letter##div_rn(T a, T b) { return a / b; }                 \
    inline T __##letter##rcp_rn(T x) { return 1 / x; }                      \
    inline T __##letter##sqrt_rn(T x) { return sqrt(x); }
__GAMBOA_PER_TYPE(float, f)
__GAMBOA_PER_TYPE(double, d)

#define __GAMBOA_FAST(name) inline float __##name(float x) { return name(x); }
__GAMBOA_FAST(sinf) __GAMBOA_FAST(cosf) __GAMBOA_FAST(tanf) __GAMBOA_FAST(expf)
__GAMBOA_FAST(exp10f) __GAMBOA_FAST(logf) __GAMBOA_FAST(log2f) __GAMBOA_FAST(log10f)
inline float __powf(float x, float y) { return powf(x, y); }
inline void __sincosf(float x, float *s, float *c) { sincosf(x, s, c); }
inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __frsqrt_rn(float x) { return rsqrt(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline float __double2float_rn(double x) { return x; }

// The device saturates where the host wraps.
inline int __gamboa_to_int(double x) { return x != x ? 0 : fmin(fmax(x, -0x1p31), 0x1p31 - 1); }
#define __GAMBOA_ROUNDING(mode, round)                                                   \
    inline int __float2int_##mode(float x) { return __gamboa_to_int(round(x)); }         \
    inline int __double2int_##mode(double x) { return __gamboa_to_int(round(x)); }
__GAMBOA_ROUNDING(rn, rint) __GAMBOA_ROUNDING(rz, trunc)
__GAMBOA_ROUNDING(rd, floor) __GAMBOA_ROUNDING(ru, ceil)
