// Steers portable source round what an OpenCL driver is known to miscompile.

// Intel's CPU runtime takes min or max of a work-item's id for the bounds of the grid, and skips
// work-items or the whole kernel. It leaves a comparison alone.
#ifdef GAMBOA_AVOID_MIN_MAX
#define GAMBOA_MIN_MAX(T)                                                            \
  GAMBOA_OVERLOAD T gamboa_min(T a, T b) { return b < a ? b : a; }                   \
  GAMBOA_OVERLOAD T gamboa_max(T a, T b) { return a < b ? b : a; }
GAMBOA_MIN_MAX(char) GAMBOA_MIN_MAX(uchar) GAMBOA_MIN_MAX(short) GAMBOA_MIN_MAX(ushort)
GAMBOA_MIN_MAX(int) GAMBOA_MIN_MAX(uint) GAMBOA_MIN_MAX(long) GAMBOA_MIN_MAX(ulong)
GAMBOA_OVERLOAD float gamboa_min(float a, float b) { return min(a, b); }
GAMBOA_OVERLOAD float gamboa_max(float a, float b) { return max(a, b); }
#ifdef GAMBOA_HAS_DOUBLE
GAMBOA_OVERLOAD double gamboa_min(double a, double b) { return min(a, b); }
GAMBOA_OVERLOAD double gamboa_max(double a, double b) { return max(a, b); }
#endif
#undef min
#define min gamboa_min
#undef max
#define max gamboa_max
#endif

// PoCL 7 reads garbage when a kernel asks about groups along an axis that is not a constant. It is
// right if the answer passes through a volatile, which a constant axis is spared.
#ifdef GAMBOA_AVOID_VARIABLE_AXES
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
#endif
