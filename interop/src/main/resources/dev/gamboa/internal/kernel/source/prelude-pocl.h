// Steers portable source round what PoCL is known to miscompile.

// PoCL 7 reads garbage when a kernel asks about groups along an axis that is not a constant. It is
// right if the answer passes through a volatile, which a constant axis is spared.
#define GAMBOA_BY_AXIS(name)                                                         \
  static inline size_t gamboa_fixed_##name(uint axis) { return get_##name(axis); }   \
  static inline size_t gamboa_any_##name(uint axis) {                                \
    volatile size_t x = get_##name(0), y = get_##name(1), z = get_##name(2);         \
    return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : get_##name(3);            \
  }
GAMBOA_BY_AXIS(num_groups) GAMBOA_BY_AXIS(group_id)
#define GAMBOA_ALONG(name, axis)                                                     \
  __builtin_choose_expr(__builtin_constant_p(axis), gamboa_fixed_##name(axis), gamboa_any_##name(axis))
#undef get_num_groups
#define get_num_groups(axis) GAMBOA_ALONG(num_groups, axis)
#undef get_group_id
#define get_group_id(axis) GAMBOA_ALONG(group_id, axis)

// PoCL 3 drops the code round a large constant that it rounds to the nearest integer.
GAMBOA_OVERLOAD float gamboa_rint(float x) { return __builtin_rintf(x); }
GAMBOA_IF_DOUBLE(GAMBOA_OVERLOAD double gamboa_rint(double x) { return __builtin_rint(x); })
GAMBOA_OTHER_REALS(GAMBOA_SAME_1, (gamboa_rint, rint))
#undef rint
#define rint gamboa_rint
#define GAMBOA_NEAREST(own, T, value) GAMBOA_OVERLOAD T own(T x) { return value; }
#define GAMBOA_NEAREST_INTEGER(name)                                                 \
  GAMBOA_NEAREST(gamboa_any_##name, int, x) GAMBOA_NEAREST(gamboa_any_##name, uint, x) \
  GAMBOA_NEAREST(gamboa_any_##name, long, x) GAMBOA_NEAREST(gamboa_any_##name, ulong, x) \
  GAMBOA_NEAREST(gamboa_any_##name, float, rint(x)) GAMBOA_IF_DOUBLE(GAMBOA_NEAREST(gamboa_any_##name, double, rint(x)))

// PoCL computes these in signed arithmetic, whose overflow makes a constant result undefined.
#define GAMBOA_UNSIGNED(T) __typeof__(abs((T)0))
#define GAMBOA_INTEGERS(each, f) \
  each(f, char) each(f, uchar) each(f, short) each(f, ushort) each(f, int) each(f, uint) each(f, long) each(f, ulong)
#define GAMBOA_SCALAR_ABS(f, T) \
  GAMBOA_OVERLOAD GAMBOA_UNSIGNED(T) gamboa_any_abs(T a) { return a < 1 ? 0 - (GAMBOA_UNSIGNED(T))a : (GAMBOA_UNSIGNED(T))a; }
#define GAMBOA_VECTOR_ABS(f, T) GAMBOA_OVERLOAD GAMBOA_UNSIGNED(T) gamboa_any_abs(T a) { return f(a); }
#define GAMBOA_ABS(name) GAMBOA_INTEGERS(GAMBOA_SCALAR_ABS, name) GAMBOA_OTHER_INTEGERS(GAMBOA_VECTOR_ABS, name)
#define GAMBOA_SCALAR_DIFF(f, T)                                                     \
  GAMBOA_OVERLOAD GAMBOA_UNSIGNED(T) gamboa_any_abs_diff(T a, T b) {                 \
    GAMBOA_UNSIGNED(T) x = a, y = b;                                                 \
    return a < b ? y - x : x - y;                                                    \
  }
#define GAMBOA_VECTOR_DIFF(f, T) GAMBOA_OVERLOAD GAMBOA_UNSIGNED(T) gamboa_any_abs_diff(T a, T b) { return f(a, b); }
#define GAMBOA_ABS_DIFF(name) GAMBOA_INTEGERS(GAMBOA_SCALAR_DIFF, name) GAMBOA_OTHER_INTEGERS(GAMBOA_VECTOR_DIFF, name)
#define GAMBOA_SCALAR_MAD_HI(f, T) \
  GAMBOA_OVERLOAD T gamboa_any_mad_hi(T a, T b, T c) { return (ulong)mul_hi(a, b) + (ulong)c; }
#define GAMBOA_MAD_HI(name) \
  GAMBOA_INTEGERS(GAMBOA_SCALAR_MAD_HI, name) GAMBOA_OTHER_INTEGERS(GAMBOA_SAME_3, (gamboa_any_mad_hi, name))

// PoCL's fract loses the sign of a zero and of an infinity.
#define GAMBOA_FRACT_IN(space, f, T)                                                 \
  GAMBOA_OVERLOAD T gamboa_any_fract(T x, space T *whole) {                          \
    T part = f(x, whole);                                                            \
    return x == 0 || isinf(x) ? copysign((T)0, x) : part;                            \
  }
#define GAMBOA_FRACT_OF(f, T) GAMBOA_FRACT_IN(__private, f, T) GAMBOA_FRACT_IN(__local, f, T) GAMBOA_FRACT_IN(__global, f, T)
#define GAMBOA_FRACT(name) \
  GAMBOA_FRACT_OF(name, float) GAMBOA_IF_DOUBLE(GAMBOA_FRACT_OF(name, double)) GAMBOA_OTHER_REALS(GAMBOA_FRACT_OF, name)
