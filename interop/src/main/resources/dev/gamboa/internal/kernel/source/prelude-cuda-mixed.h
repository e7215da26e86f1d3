// Brings a built-in's arguments to one type. Left alone, NVRTC and hiprtc each widen them in their own way.
template <class T> struct gamboa_real { typedef double type; };
template <> struct gamboa_real<float> { typedef float type; };
template <class A, class B> struct gamboa_common { typedef decltype(A() + B()) type; };
template <class A> struct gamboa_common<A, A> : gamboa_in_c<A> {};
template <class A, class B> struct gamboa_clamped : gamboa_common<A, B> {};
template <class B> struct gamboa_clamped<float, B> { typedef float type; };

#define GAMBOA_REAL(sum) class R = typename gamboa_real<decltype(sum)>::type
#define GAMBOA_REAL_1(name) \
  template <class A, GAMBOA_REAL(+A())> static inline R gamboa_any_##name(A a) { return name((R)a); }
#define GAMBOA_REAL_2(name)                           \
  template <class A, class B, GAMBOA_REAL(A() + B())> \
  static inline R gamboa_any_##name(A a, B b) { return name((R)a, (R)b); }
#define GAMBOA_REAL_3(name)                                          \
  template <class A, class B, class C, GAMBOA_REAL(A() + B() + C())> \
  static inline R gamboa_any_##name(A a, B b, C c) { return name((R)a, (R)b, (R)c); }
#define GAMBOA_REAL_AND_INT(name) \
  template <class A, GAMBOA_REAL(+A())> static inline R gamboa_any_##name(A a, int n) { return name((R)a, n); }
#define GAMBOA_PAIR(name, rule, result)                              \
  template <class A, class B, class R = typename rule<A, B>::type>   \
  static inline R gamboa_any_##name(A x, B y) { R a = (R)x, b = (R)y; return result; }
#define GAMBOA_MIN(name) GAMBOA_PAIR(name, gamboa_common, b < a ? b : a)
#define GAMBOA_MAX(name) GAMBOA_PAIR(name, gamboa_common, a < b ? b : a)
#define GAMBOA_MAD(name)                                                    \
  template <class A, class B, class C, class R = decltype(A() + B() + C())> \
  static inline R gamboa_any_##name(A a, B b, C c) { return (R)a * (R)b + (R)c; }
#define GAMBOA_BOUND(name, real, result)                                          \
  static inline float gamboa_##name(float a, float b) { return real##f(a, b); }   \
  static inline double gamboa_##name(double a, double b) { return real(a, b); }   \
  template <class T> static inline T gamboa_##name(T a, T b) { return result; }   \
  GAMBOA_PAIR(name, gamboa_clamped, gamboa_##name(a, b))
#define GAMBOA_CLAMP(name) GAMBOA_BOUND(at_least, fmax, a < b ? b : a) GAMBOA_BOUND(at_most, fmin, b < a ? b : a)
#define GAMBOA_DEFINED(name)
