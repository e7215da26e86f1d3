// The functions of floating point that OpenCL has beyond C's, and those that it defines more closely.
namespace gamboa {
template <class T> static inline T mix(T a, T b, T t) { return a + (b - a) * t; }
template <class T> static inline T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }
template <class T> static inline T sign(T x) { return x > 0 ? (T)1 : x < 0 ? (T)-1 : x == x ? x : (T)0; }
template <class T> static inline T degrees(T x) { return x * (T)57.295779513082320877; }
template <class T> static inline T radians(T x) { return x * (T)0.017453292519943295769; }
template <class T> static inline T smoothstep(T from, T to, T x) {
  T t = fmin(fmax((x - from) / (to - from), (T)0), (T)1);
  return t * t * (3 - 2 * t);
}
template <class T> static inline T maxmag(T a, T b) { return fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b); }
template <class T> static inline T minmag(T a, T b) { return fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b); }

template <class T> static inline T acospi(T x) { return (T)(acos((double)x) / M_PI); }
template <class T> static inline T asinpi(T x) { return (T)(asin((double)x) / M_PI); }
template <class T> static inline T atanpi(T x) { return (T)(atan((double)x) / M_PI); }
template <class T> static inline T atan2pi(T y, T x) { return (T)(atan2((double)y, (double)x) / M_PI); }
template <class T> static inline T tanpi(T x) { return (T)(sinpi((double)x) / (cospi((double)x) + 0.0)); }
template <class T> static inline T pown(T x, int n) { return (T)pow((double)x, (double)n); }
template <class T> static inline T powr(T x, T y) {
  bool undefined = x < 0 || x != x || y != y || ((x == 0 || isinf(x)) && y == 0) || (x == 1 && isinf(y));
  return undefined ? (T)NAN : pow(fabs(x), y);
}
// 1.0 / n is rounded, which a large logarithm would magnify, so the lost part is put back.
template <class T> static inline T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return (T)NAN;
  double size = fabs((double)x), inverse = 1.0 / n, root = pow(size, inverse);
  if (root > 0 && root < HUGE_VAL) root = fma(root, fma(-inverse, (double)n, 1.0) * inverse * log(size), root);
  return (T)(n % 2 ? copysign(root, (double)x) : root);
}

template <class A, class T> static inline T fract(A value, T *whole) {
  T x = value, below = floor(x), almost_one = sizeof(T) == 4 ? 1 - FLT_EPSILON / 2 : 1 - DBL_EPSILON / 2;
  *whole = below;
  return x == 0 || x != x ? x : isinf(x) ? copysign((T)0, x) : fmin(x - below, almost_one);
}
template <class A, class T> static inline T sincos(A x, T *cosine) {
  *cosine = cos((T)x);
  return sin((T)x);
}
template <class T> static inline T lgamma_r(T x, int *sign_of_gamma) {
  *sign_of_gamma = x > 0 ? 1 : x != x || x == floor(x) ? 0 : fmod(floor(x), (T)2) == 0 ? 1 : -1;
  return lgamma(x);
}
// OpenCL promises seven bits of the quotient, and C only three.
template <class A, class B, class T = decltype(A() + B() + 0.0f)> static inline T gamboa_remquo(A a, B b, int *quotient) {
  T x = a, y = b, rest = remainder(x, y), size = fabs(y);
  double turns = rest != rest ? 0 : rint(fmod(fabs((double)x), 128.0 * size) / size - (double)(x < 0 ? -rest : rest) / size);
  *quotient = ((int)turns & 127) * ((x < 0) == (y < 0) ? 1 : -1);
  return rest;
}
template <class T> static inline int gamboa_ilogb(T x) { return x == 0 ? FP_ILOGB0 : x != x || isinf(x) ? INT_MAX : ilogb(x); }
template <int = 0> static inline float nan(uint) { return NAN; }
template <int = 0> static inline double nan(ulong) { return NAN; }

template <class T> static inline T dot(T a, T b) { return a * b; }
template <class T> static inline T length(T x) { return fabs(x); }
template <class T> static inline T distance(T a, T b) { return fabs(a - b); }
template <class T> static inline T normalize(T x) { return x == 0 || x != x ? x : copysign((T)1, x); }

#define GAMBOA_FLOAT(name, parameters, result) template <int = 0> static inline float name parameters { return result; }
GAMBOA_FLOAT(fast_length, (float x), length(x))
GAMBOA_FLOAT(fast_distance, (float a, float b), distance(a, b))
GAMBOA_FLOAT(fast_normalize, (float x), normalize(x))
// HIP has these names for double alone, which most cards are slow at.
GAMBOA_FLOAT(rsqrt, (float x), rsqrtf(x))
GAMBOA_FLOAT(exp10, (float x), exp10f(x))
GAMBOA_FLOAT(sinpi, (float x), sinpif(x))
GAMBOA_FLOAT(cospi, (float x), cospif(x))
#define GAMBOA_ROUGH(name, parameters, exact, quick) \
  GAMBOA_FLOAT(half_##name, parameters, exact) GAMBOA_FLOAT(native_##name, parameters, quick)
GAMBOA_ROUGH(cos, (float x), cosf(x), __cosf(x))
GAMBOA_ROUGH(sin, (float x), sinf(x), __sinf(x))
GAMBOA_ROUGH(tan, (float x), tanf(x), __tanf(x))
GAMBOA_ROUGH(exp, (float x), expf(x), __expf(x))
GAMBOA_ROUGH(exp2, (float x), exp2f(x), exp2f(x))
GAMBOA_ROUGH(exp10, (float x), exp10f(x), __exp10f(x))
GAMBOA_ROUGH(log, (float x), logf(x), __logf(x))
GAMBOA_ROUGH(log2, (float x), log2f(x), __log2f(x))
GAMBOA_ROUGH(log10, (float x), log10f(x), __log10f(x))
GAMBOA_ROUGH(sqrt, (float x), sqrtf(x), sqrtf(x))
GAMBOA_ROUGH(rsqrt, (float x), rsqrtf(x), rsqrtf(x))
GAMBOA_ROUGH(recip, (float x), 1 / x, __fdividef(1, x))
GAMBOA_ROUGH(divide, (float a, float b), a / b, __fdividef(a, b))
GAMBOA_ROUGH(powr, (float x, float y), powr(x, y), __powf(x, y))

#define GAMBOA_RELATION(name, result) \
  template <class A, class B, class T = decltype(A() + B() + 0.0f)> static inline int gamboa_##name(A x, B y) { T a = x, b = y; return result; }
GAMBOA_RELATION(isequal, a == b)
GAMBOA_RELATION(isnotequal, a != b)
GAMBOA_RELATION(isgreater, a > b)
GAMBOA_RELATION(isgreaterequal, a >= b)
GAMBOA_RELATION(isless, a < b)
GAMBOA_RELATION(islessequal, a <= b)
GAMBOA_RELATION(islessgreater, a < b || a > b)
GAMBOA_RELATION(isordered, a == a && b == b)
GAMBOA_RELATION(isunordered, a != a || b != b)
template <class T> static inline int gamboa_isnormal(T x) { return isfinite(x) && fabs(x) >= (T)(sizeof(T) == 4 ? FLT_MIN : DBL_MIN); }
}
#define remquo(a, b, quotient) gamboa_remquo(a, b, quotient)
#define ilogb(x) gamboa_ilogb(x)
#define isequal(a, b) gamboa_isequal(a, b)
#define isnotequal(a, b) gamboa_isnotequal(a, b)
#define isgreater(a, b) gamboa_isgreater(a, b)
#define isgreaterequal(a, b) gamboa_isgreaterequal(a, b)
#define isless(a, b) gamboa_isless(a, b)
#define islessequal(a, b) gamboa_islessequal(a, b)
#define islessgreater(a, b) gamboa_islessgreater(a, b)
#define isordered(a, b) gamboa_isordered(a, b)
#define isunordered(a, b) gamboa_isunordered(a, b)
#define isnormal(x) gamboa_isnormal(x)
