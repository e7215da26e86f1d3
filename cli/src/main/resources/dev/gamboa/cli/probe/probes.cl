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
