#define VALUES 256

// Each byte of a word has bins of its own, so a run of equal bytes does not queue on one counter.
#define LANES 8

#define EACH_LANE(DO) DO(0); DO(1); DO(2); DO(3); DO(4); DO(5); DO(6); DO(7)
#define BIN(lane) bins[(lane) * VALUES + (uint) ((word >> (8 * (lane))) & 0xFF)]
#define COUNT_ALONE(lane) BIN(lane)++
#define COUNT_TOGETHER(lane) atomic_inc(&BIN(lane))

// Adds the histogram of `size` bytes, aligned to a word, to `counts`. Any grid works: each group
// takes one stretch of the input, and neighbouring work-items read neighbouring words.
__kernel void histogram(__global const uchar* bytes, uint size, __global uint* counts) {
  __local uint bins[LANES * VALUES];
  const uint item = (uint) get_local_id(0);
  const uint items = (uint) get_local_size(0);
  const uint group = (uint) get_group_id(0);

  for (uint i = item; i < LANES * VALUES; i += items) {
    bins[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  __global const ulong* words = (__global const ulong*) bytes;
  const uint word_count = size / LANES;
  // Whole rounds of the group, so that each round starts on a cache line.
  const uint stretch = (word_count / (uint) get_global_size(0) + 1) * items;
  const uint start = group * stretch;
  const uint end = start + stretch < word_count ? start + stretch : word_count;
  if (items == 1) {
    // The shape for a CPU, where an atomic costs several times a plain increment.
    for (uint i = start; i < end; i++) {
      const ulong word = words[i];
      EACH_LANE(COUNT_ALONE);
    }
  } else {
    for (uint i = start + item; i < end; i += items) {
      const ulong word = words[i];
      EACH_LANE(COUNT_TOGETHER);
    }
  }
  if (group == 0) {
    for (uint i = word_count * LANES + item; i < size; i += items) {
      atomic_inc(&bins[bytes[i]]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint value = item; value < VALUES; value += items) {
    uint sum = 0;
    for (uint lane = 0; lane < LANES; lane++) {
      sum += bins[lane * VALUES + value];
    }
    if (sum != 0) {
      atomic_add(&counts[value], sum);
    }
  }
}
