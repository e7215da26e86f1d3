__kernel void reductions(__global const int *in, __global int *out) {
  int x = in[get_global_id(0)];
  int sum = work_group_reduce_add(x);
  int least = work_group_reduce_min(x);
  int most = work_group_reduce_max(x);
  // The last work-item writes, so the result must have reached more than the first.
  if (get_local_id(0) + 1 == get_local_size(0)) {
    __global int *of_group = out + 3 * get_group_id(0);
    of_group[0] = sum;
    of_group[1] = least;
    of_group[2] = most;
  }
}
