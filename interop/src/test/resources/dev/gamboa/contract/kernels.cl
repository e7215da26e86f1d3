// The kernels of the contract suite, in the portable subset.

float scaled(float a, float x) { return a * x; }

__kernel void saxpy(float a, __global const float *x, __global float *y, int n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] += scaled(a, x[i]);
}

kernel void add(global int *values, int amount, int n) {
  size_t i = get_global_id(0);
  if (i < n) values[i] += amount;
}

#ifdef GAMBOA_HAS_DOUBLE
__kernel void widest(__global long *out, double d) { *out = as_long(d); }
#endif

__kernel void widths(__global long *out, char c, short s, int i, long l, float f) {
  out[0] = c;
  out[1] = s;
  out[2] = i;
  out[3] = l;
  out[4] = as_int(f);
}

__kernel void coordinates(__global int *out, int width, int height, int depth) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < width && y < height && z < depth) out[x + width * (y + height * z)] = x + 100 * y + 10000 * z;
}

__kernel void shape(__global int *out) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) {
    for (int axis = 0; axis < 3; axis++) {
      out[axis] = get_num_groups(axis);
      out[3 + axis] = get_local_size(axis);
    }
  }
}

__kernel void histogram(__global const uchar *bytes, long n, __global uint *bins) {
  __local uint counts[256];
  for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[bytes[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t bin = get_local_id(0); bin < 256; bin += get_local_size(0)) atomic_add(&bins[bin], counts[bin]);
}

typedef struct { int count; float weight; long big[3]; } Settings;

__kernel void unpack(__global long *out, Settings settings) {
  out[0] = settings.count;
  out[1] = (long)settings.weight;
  out[2] = settings.big[2];
}

__kernel void nothing() {}
