__kernel void atomics(__global int *ints, __global float *halves, int n) {
  int i = get_global_id(0);
  __local int in_group;
  if (get_local_id(0) == 0) in_group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) {
    atomic_inc(&in_group);
    atomic_add(&ints[0], i);
    atomic_sub(&ints[1], 2);
    atomic_min(&ints[2], 5 - i);
    atomic_max(&ints[3], i);
    atomic_or(&ints[4], 1 << (i % 16));
    // Exactly one work-item finds the 0.
    if (atomic_cmpxchg(&ints[5], 0, 9) == 0) atomic_inc(&ints[6]);
    atomic_add(halves, 0.5f);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(&ints[7], in_group);
}
