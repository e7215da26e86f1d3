kernel void tick(global int *count) { *count += 1; }

// Each step needs the last, and the multiplication leaves a compiler no short cut.
kernel void spin(global uint *result, ulong steps) {
  uint x = 1;
  for (ulong i = 0; i < steps; i++) x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1;
  *result = x;
}

kernel void increment(global uchar *bytes, ulong first, int count) {
  int i = get_global_id(0);
  if (i < count) bytes[first + i] += 1;
}

kernel void gather(global const uchar *bytes, global uchar *samples, int stride, int count) {
  int i = get_global_id(0);
  if (i < count) samples[i] = bytes[i * stride];
}

// The address is an argument, so that a compiler cannot see the fault and drop the store.
kernel void store_at(ulong address) { *(volatile global int *)address = 1; }

// Reads and writes only at its end. The mask is 0, which a compiler cannot know.
kernel void copy_late(global const int *from, global int *to, ulong steps, uint mask) {
  uint x = 1;
  for (ulong i = 0; i < steps; i++) x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1;
  *to = from[x & mask];
}

kernel void scramble(global uint *values, int count, int rounds) {
  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    uint x = values[i];
    for (int turn = 0; turn < rounds; turn++) x = x * 0x2c1b3c6du + 1;
    values[i] = x;
  }
}
