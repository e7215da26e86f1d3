// What the work-items of a group do together. A sub-group is a warp or a wavefront.
static inline uint gamboa_group_size() { return blockDim.x * blockDim.y * blockDim.z; }
static inline uint gamboa_item() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

namespace gamboa {
static inline uint get_max_sub_group_size() { return warpSize; }
static inline uint get_num_sub_groups() { return (gamboa_group_size() + warpSize - 1) / warpSize; }
static inline uint get_sub_group_id() { return gamboa_item() / warpSize; }
static inline uint get_sub_group_local_id() { return gamboa_item() % warpSize; }
static inline uint get_sub_group_size() {
  uint rest = gamboa_group_size() - get_sub_group_id() * warpSize;
  return rest < (uint)warpSize ? rest : (uint)warpSize;
}

#ifdef __HIPCC_RTC__
static inline uint gamboa_shuffle(uint x, uint lane) { return __shfl((int)x, (int)lane); }
static inline void sub_group_barrier(uint) {
  __threadfence_block();
  __builtin_amdgcn_wave_barrier();
  __threadfence_block();
}
#else
static inline uint gamboa_lanes() { return ~0u >> (32 - get_sub_group_size()); }
static inline uint gamboa_shuffle(uint x, uint lane) { return __shfl_sync(gamboa_lanes(), x, lane); }
static inline void sub_group_barrier(uint) { __syncwarp(gamboa_lanes()); }
#endif
static inline int gamboa_shuffle(int x, uint lane) { return gamboa_shuffle((uint)x, lane); }
static inline float gamboa_shuffle(float x, uint lane) { return as_float(gamboa_shuffle(as_uint(x), lane)); }
static inline ulong gamboa_shuffle(ulong x, uint lane) {
  ulong high = gamboa_shuffle((uint)(x >> 32), lane);
  return high << 32 | gamboa_shuffle((uint)x, lane);
}
static inline gamboa_long gamboa_shuffle(gamboa_long x, uint lane) { return gamboa_shuffle((ulong)x, lane); }
static inline double gamboa_shuffle(double x, uint lane) { return as_double(gamboa_shuffle(as_ulong(x), lane)); }

#define GAMBOA_ACROSS_LANES template <class A, class T = decltype(+A())> static inline T
GAMBOA_ACROSS_LANES sub_group_shuffle(A x, uint lane) { return gamboa_shuffle(+x, lane); }
GAMBOA_ACROSS_LANES sub_group_broadcast(A x, uint lane) { return gamboa_shuffle(+x, lane); }
GAMBOA_ACROSS_LANES sub_group_shuffle_xor(A x, uint mask) { return gamboa_shuffle(+x, get_sub_group_local_id() ^ mask); }
// The last sub-group of a group can be short, and its missing lanes hold nothing.
#define GAMBOA_SUB_GROUP_REDUCTION(name, combined)                        \
  GAMBOA_ACROSS_LANES name(A value) {                                     \
    T a = value;                                                          \
    uint lane = get_sub_group_local_id(), size = get_sub_group_size();    \
    for (uint span = warpSize / 2; span > 0; span /= 2) {                 \
      T b = gamboa_shuffle(a, lane + span < size ? lane + span : lane);   \
      if (lane + span < size) a = combined;                               \
    }                                                                     \
    return gamboa_shuffle(a, 0);                                          \
  }
GAMBOA_SUB_GROUP_REDUCTION(sub_group_reduce_add, a + b)
GAMBOA_SUB_GROUP_REDUCTION(sub_group_reduce_min, b < a ? b : a)
GAMBOA_SUB_GROUP_REDUCTION(sub_group_reduce_max, a < b ? b : a)
static inline int sub_group_any(int vote) { return sub_group_reduce_max(vote != 0); }
static inline int sub_group_all(int vote) { return sub_group_reduce_min(vote != 0); }

// The copies are made at once, so that waiting for them is a barrier.
typedef int event_t;
template <class T> static inline event_t async_work_group_copy(T *to, const T *from, size_t count, event_t event) {
  for (size_t i = gamboa_item(); i < count; i += gamboa_group_size()) to[i] = from[i];
  return event;
}
#ifdef __HIP__
static inline bool gamboa_is_local(const void *p) { return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)p); }
#else
static inline bool gamboa_is_local(const void *p) { return __isShared(p); }
#endif
template <class T>
static inline event_t async_work_group_strided_copy(T *to, const T *from, size_t count, size_t stride, event_t event) {
  bool gathers = gamboa_is_local(to);
  for (size_t i = gamboa_item(); i < count; i += gamboa_group_size()) to[gathers ? i : i * stride] = from[gathers ? i * stride : i];
  return event;
}
static inline void wait_group_events(int, event_t *) { __syncthreads(); }
template <class T> static inline void prefetch(const T *, size_t) {}
}
