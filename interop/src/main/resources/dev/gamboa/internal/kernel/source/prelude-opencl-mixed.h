// Brings a built-in's arguments to one type, where OpenCL C would call them ambiguous. A macro cannot
// expand within itself, so each argument has a list of types of its own.
#ifdef GAMBOA_HAS_DOUBLE
#define GAMBOA_IF_DOUBLE(text) text
#define GAMBOA_WIDEST double
#else
#define GAMBOA_IF_DOUBLE(text)
#define GAMBOA_WIDEST float
#endif
#if defined(GAMBOA_USES_HALF) && defined(cl_khr_fp16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define GAMBOA_IF_HALF(text) text
#else
#define GAMBOA_IF_HALF(text)
#endif
#define GAMBOA_FIRST(each, f) \
  each(f, int) each(f, uint) each(f, long) each(f, ulong) each(f, float) GAMBOA_DOUBLE_1(each, f)
#define GAMBOA_SECOND(each, f, A) \
  each(f, A, int) each(f, A, uint) each(f, A, long) each(f, A, ulong) each(f, A, float) GAMBOA_DOUBLE_2(each, f, A)
#define GAMBOA_THIRD(each, f, A, B)                                                                  \
  each(f, A, B, int) each(f, A, B, uint) each(f, A, B, long) each(f, A, B, ulong) each(f, A, B, float) \
  GAMBOA_DOUBLE_3(each, f, A, B)
#ifdef GAMBOA_HAS_DOUBLE
#define GAMBOA_DOUBLE_1(each, f) each(f, double)
#define GAMBOA_DOUBLE_2(each, f, A) each(f, A, double)
#define GAMBOA_DOUBLE_3(each, f, A, B) each(f, A, B, double)
#else
#define GAMBOA_DOUBLE_1(each, f)
#define GAMBOA_DOUBLE_2(each, f, A)
#define GAMBOA_DOUBLE_3(each, f, A, B)
#endif

// The vectors, and half where a source turns its extension on. A scalar beside a vector widens by itself.
#define GAMBOA_WIDTHS(each, f, T) each(f, T##2) each(f, T##3) each(f, T##4) each(f, T##8) each(f, T##16)
#define GAMBOA_OTHER_REALS(each, f)                                            \
  GAMBOA_WIDTHS(each, f, float) GAMBOA_IF_DOUBLE(GAMBOA_WIDTHS(each, f, double)) \
  GAMBOA_IF_HALF(each(f, half) GAMBOA_WIDTHS(each, f, half))
#define GAMBOA_OTHER_INTEGERS(each, f)                                                       \
  GAMBOA_WIDTHS(each, f, char) GAMBOA_WIDTHS(each, f, uchar) GAMBOA_WIDTHS(each, f, short)   \
  GAMBOA_WIDTHS(each, f, ushort) GAMBOA_WIDTHS(each, f, int) GAMBOA_WIDTHS(each, f, uint)    \
  GAMBOA_WIDTHS(each, f, long) GAMBOA_WIDTHS(each, f, ulong)

// Each f is a pair of the name to define and the function to call.
#define GAMBOA_OWN(own, builtin) own
#define GAMBOA_BUILTIN(own, builtin) builtin
#define GAMBOA_SAME_1(f, T) GAMBOA_OVERLOAD T GAMBOA_OWN f(T a) { return GAMBOA_BUILTIN f(a); }
#define GAMBOA_SAME_2(f, T) GAMBOA_OVERLOAD T GAMBOA_OWN f(T a, T b) { return GAMBOA_BUILTIN f(a, b); }
#define GAMBOA_SAME_3(f, T) GAMBOA_OVERLOAD T GAMBOA_OWN f(T a, T b, T c) { return GAMBOA_BUILTIN f(a, b, c); }

#define GAMBOA_REAL(sum) \
  __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(__typeof__(sum), float), 0.0f, (GAMBOA_WIDEST)0))
#define GAMBOA_AS_1(f, A, R) GAMBOA_OVERLOAD R GAMBOA_OWN f(A a) { return GAMBOA_BUILTIN f((R)a); }
#define GAMBOA_AS_2(f, A, B, R) GAMBOA_OVERLOAD R GAMBOA_OWN f(A a, B b) { return GAMBOA_BUILTIN f((R)a, (R)b); }
#define GAMBOA_AS_3(f, A, B, C, R) \
  GAMBOA_OVERLOAD R GAMBOA_OWN f(A a, B b, C c) { return GAMBOA_BUILTIN f((R)a, (R)b, (R)c); }
#define GAMBOA_ONE(f, A) GAMBOA_AS_1(f, A, GAMBOA_REAL((A)0))
#define GAMBOA_TWO(f, A, B) GAMBOA_AS_2(f, A, B, GAMBOA_REAL((A)0 + (B)0))
#define GAMBOA_THREE(f, A, B, C) GAMBOA_AS_3(f, A, B, C, GAMBOA_REAL((A)0 + (B)0 + (C)0))
#define GAMBOA_TWOS(f, A) GAMBOA_SECOND(GAMBOA_TWO, f, A)
#define GAMBOA_THREES_AFTER(f, A, B) GAMBOA_THIRD(GAMBOA_THREE, f, A, B)
#define GAMBOA_THREES(f, A) GAMBOA_SECOND(GAMBOA_THREES_AFTER, f, A)
#define GAMBOA_REALS(f, scalars, others) GAMBOA_FIRST(scalars, f) GAMBOA_OTHER_REALS(others, f)
#define GAMBOA_REAL_1(name) GAMBOA_REALS((gamboa_any_##name, name), GAMBOA_ONE, GAMBOA_SAME_1)
#define GAMBOA_REAL_2(name) GAMBOA_REALS((gamboa_any_##name, name), GAMBOA_TWOS, GAMBOA_SAME_2)
#define GAMBOA_REAL_3(name) GAMBOA_REALS((gamboa_any_##name, name), GAMBOA_THREES, GAMBOA_SAME_3)

#define GAMBOA_MAD_AS(f, A, B, C, R) GAMBOA_OVERLOAD R GAMBOA_OWN f(A a, B b, C c) { return gamboa_mad((R)a, (R)b, (R)c); }
#define GAMBOA_MAD_OF(f, A, B, C) GAMBOA_MAD_AS(f, A, B, C, __typeof__((A)0 + (B)0 + (C)0))
#define GAMBOA_MADS_AFTER(f, A, B) GAMBOA_THIRD(GAMBOA_MAD_OF, f, A, B)
#define GAMBOA_MADS(f, A) GAMBOA_SECOND(GAMBOA_MADS_AFTER, f, A)
#define GAMBOA_WHOLE_MAD(T) GAMBOA_OVERLOAD T gamboa_mad(T a, T b, T c) { return a * b + c; }
#define GAMBOA_MAD(name)                                                                            \
  GAMBOA_WHOLE_MAD(int) GAMBOA_WHOLE_MAD(uint) GAMBOA_WHOLE_MAD(long) GAMBOA_WHOLE_MAD(ulong)       \
  GAMBOA_SAME_3((gamboa_mad, name), float) GAMBOA_IF_DOUBLE(GAMBOA_SAME_3((gamboa_mad, name), double)) \
  GAMBOA_REALS((gamboa_any_##name, name), GAMBOA_MADS, GAMBOA_SAME_3)

// These keep a narrow type when both sides have it.
#define GAMBOA_COMMON(A, B) __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(A, B), (A)0, (A)0 + (B)0))
#define GAMBOA_CLAMPED(A, B) \
  __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(A, float), (A)0, (GAMBOA_COMMON(A, B))0))
#define GAMBOA_COMMON_PAIR(f, A, B) GAMBOA_AS_2(f, A, B, GAMBOA_COMMON(A, B))
#define GAMBOA_CLAMPED_PAIR(f, A, B) GAMBOA_AS_2(f, A, B, GAMBOA_CLAMPED(A, B))
#define GAMBOA_PAIRS(each, f, A) \
  GAMBOA_SECOND(each, f, A) each(f, A, char) each(f, A, uchar) each(f, A, short) each(f, A, ushort)
#define GAMBOA_COMMON_PAIRS(f, A) GAMBOA_PAIRS(GAMBOA_COMMON_PAIR, f, A)
#define GAMBOA_CLAMPED_PAIRS(f, A) GAMBOA_PAIRS(GAMBOA_CLAMPED_PAIR, f, A)
// Intel's CPU runtime takes min or max of a work-item's id for the bounds of the grid, and skips
// work-items or the whole kernel. It leaves a comparison alone.
#ifdef GAMBOA_AVOID_MIN_MAX
#define GAMBOA_WHOLE(name, T, builtin, result) GAMBOA_OVERLOAD T name(T a, T b) { return result; }
#else
#define GAMBOA_WHOLE(name, T, builtin, result) GAMBOA_SAME_2((name, builtin), T)
#endif
#define GAMBOA_BOUND(own, same, pairs, whole, real, result)                                         \
  GAMBOA_WHOLE(same, int, whole, result) GAMBOA_WHOLE(same, uint, whole, result)                    \
  GAMBOA_WHOLE(same, long, whole, result) GAMBOA_WHOLE(same, ulong, whole, result)                          \
  GAMBOA_SAME_2((same, real), float) GAMBOA_IF_DOUBLE(GAMBOA_SAME_2((same, real), double))          \
  GAMBOA_FIRST(pairs, (own, same))                                                                  \
  pairs((own, same), char) pairs((own, same), uchar) pairs((own, same), short) pairs((own, same), ushort) \
  GAMBOA_OTHER_INTEGERS(GAMBOA_SAME_2, (own, whole)) GAMBOA_OTHER_REALS(GAMBOA_SAME_2, (own, real))
#define GAMBOA_MIN(name) GAMBOA_BOUND(gamboa_any_min, gamboa_min, GAMBOA_COMMON_PAIRS, name, name, b < a ? b : a)
#define GAMBOA_MAX(name) GAMBOA_BOUND(gamboa_any_max, gamboa_max, GAMBOA_COMMON_PAIRS, name, name, a < b ? b : a)
#define GAMBOA_CLAMP(name)                                                                          \
  GAMBOA_BOUND(gamboa_any_at_least, gamboa_at_least, GAMBOA_CLAMPED_PAIRS, max, fmax, a < b ? b : a) \
  GAMBOA_BOUND(gamboa_any_at_most, gamboa_at_most, GAMBOA_CLAMPED_PAIRS, min, fmin, b < a ? b : a)

// A saturating conversion makes 0 of NaN, which rusticl and Oclgrind forget.
#define GAMBOA_NUMBER_OF(own, T) GAMBOA_OVERLOAD T own(T x) { return x == x ? x : (T)0; }
#define GAMBOA_NUMBER(name) GAMBOA_FIRST(GAMBOA_NUMBER_OF, gamboa_any_##name)
#define GAMBOA_NUMBERS(name) \
  GAMBOA_OTHER_REALS(GAMBOA_NUMBER_OF, gamboa_any_##name) GAMBOA_OTHER_INTEGERS(GAMBOA_NUMBER_OF, gamboa_any_##name)
