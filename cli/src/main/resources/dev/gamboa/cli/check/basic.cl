__kernel void affine(__global const int *in, __global int *out, int factor, int addend, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = factor * in[i] + addend;
}

__kernel void scale_and_sum(__global const int *a, __global int *b, __global int *sum, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  b[i] = 2 * a[i] + 1;
  atomic_add(sum, a[i]);
}

// Variants of one function. Each leaves the score that its selector has.
__kernel void for_any(__global int *score) { *score = 0; }
__kernel void for_kind(__global int *score) { *score = 1; }
__kernel void for_arch(__global int *score) { *score = 2; }
__kernel void for_isa(__global int *score) { *score = 4; }
