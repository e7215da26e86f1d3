// Work-group reductions, which OpenCL 1.2 and CUDA lack. Only a kernel can declare local memory, so
// the library puts GAMBOA_REDUCE_SCRATCH at the start of each kernel that calls one.
#define GAMBOA_LANES 256
#define GAMBOA_REDUCE_SCRATCH __local ulong gamboa_scratch_of_this_kernel[GAMBOA_LANES];
#define GAMBOA_SUM(a, b) ((a) + (b))
#define GAMBOA_LEAST(a, b) ((b) < (a) ? (b) : (a))
#define GAMBOA_MOST(a, b) ((a) < (b) ? (b) : (a))

// Folds the group into the lanes, then halves the lanes until one is left.
#define GAMBOA_REDUCTION(T, name, combine)                                                       \
  GAMBOA_OVERLOAD T gamboa_reduce_##name(T x, GAMBOA_LOCAL_POINTER ulong *scratch) {             \
    GAMBOA_LOCAL_POINTER T *lanes = (GAMBOA_LOCAL_POINTER T *)scratch;                           \
    uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);                       \
    uint id = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
    for (uint base = 0; base < size; base += GAMBOA_LANES) {                                     \
      barrier(CLK_LOCAL_MEM_FENCE);                                                              \
      if (id - base < GAMBOA_LANES) lanes[id - base] = base == 0 ? x : combine(lanes[id - base], x); \
    }                                                                                            \
    for (uint span = GAMBOA_LANES / 2; span > 0; span /= 2) {                                    \
      barrier(CLK_LOCAL_MEM_FENCE);                                                              \
      if (id < span && id + span < size) lanes[id] = combine(lanes[id], lanes[id + span]);       \
    }                                                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                \
    return lanes[0];                                                                             \
  }
#define GAMBOA_REDUCTIONS(T) \
  GAMBOA_REDUCTION(T, sum, GAMBOA_SUM) GAMBOA_REDUCTION(T, least, GAMBOA_LEAST) GAMBOA_REDUCTION(T, most, GAMBOA_MOST)

GAMBOA_REDUCTIONS(int)
GAMBOA_REDUCTIONS(uint)
GAMBOA_REDUCTIONS(long)
GAMBOA_REDUCTIONS(ulong)
GAMBOA_REDUCTIONS(float)
#ifdef GAMBOA_HAS_DOUBLE
GAMBOA_REDUCTIONS(double)
#endif

#undef work_group_reduce_add
#undef work_group_reduce_min
#undef work_group_reduce_max
#define work_group_reduce_add(x) gamboa_reduce_sum(x, gamboa_scratch_of_this_kernel)
#define work_group_reduce_min(x) gamboa_reduce_least(x, gamboa_scratch_of_this_kernel)
#define work_group_reduce_max(x) gamboa_reduce_most(x, gamboa_scratch_of_this_kernel)
