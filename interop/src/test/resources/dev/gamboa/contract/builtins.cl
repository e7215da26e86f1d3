// Uses each built-in of the portable subset that a prelude supplies.

__constant int PRIMES[4] = {2, 3, 5, 7};

__kernel void atomics(__global int *i, __global uint *u, __global float *f) {
  int id = get_global_id(0);
  __local int here;
  if (get_local_id(0) == 0) here = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&here, 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(&i[0], here);
  atomic_sub(&i[1], id);
  atomic_min(&i[2], 5 - id);
  atomic_max(&i[3], id - 1000);
  atomic_dec(&i[4]);
  atomic_cmpxchg(&i[5], 0, 9);
  atomic_xchg(&i[6], 4);
  atomic_inc(&u[0]);
  atomic_or(&u[1], 1u << (id % 32));
  atomic_and(&u[2], 0u);
  atomic_xor(&u[3], (uint)(id == 3));
  atomic_max(&u[4], 0x80000000u + id);
  atomic_add(&f[0], 0.5f);
  atomic_sub(&f[1], 0.25f);
}

#ifdef WIDE
__kernel void wide_atomics(__global long *l, __global double *d) {
  long id = get_global_id(0);
  atomic_add(&l[0], id << 32);
  atomic_sub(&l[1], (long)1 << 40);
  atomic_min(&l[2], -(id << 33));
  atomic_add(&d[0], 1e100);
}
#endif

__kernel void reductions(__global long *out, __global float *half_sums) {
  int id = get_local_id(0) + get_local_size(0) * get_local_id(1);
  size_t group = get_group_id(0);
  long sum = work_group_reduce_add((long)id << 32);
  int least = work_group_reduce_min(7 - id);
  uint most = work_group_reduce_max((uint)(id + group));
  float halves = work_group_reduce_add(0.5f);
  // The last work-item writes, which shows that every one of them has the result.
  if (id + 1 == get_local_size(0) * get_local_size(1)) {
    out[3 * group] = sum;
    out[3 * group + 1] = least;
    out[3 * group + 2] = most;
    half_sums[group] = halves;
  }
}

__kernel void common(__global long *i, __global float *f, int n) {
  i[0] = min(n, 3);
  i[1] = max(get_global_id(0), (size_t)n);
  i[2] = clamp(n, -2, 4);
  i[3] = abs(-n) - 6;
  i[4] = popcount(-n);
  i[5] = clz(n);
  i[6] = PRIMES[n - 2];
  i[7] = LONG_MAX;
  i[8] = sizeof(long) + sizeof(ulong) + sizeof(uchar);
  f[0] = mad((float)n, 2.0f, 1.0f);
  f[1] = mix(2.0f, 4.0f, 0.5f);
  f[2] = step(1.0f, (float)n) + 4 * sign(-3.0f);
  f[3] = -INFINITY;
  f[4] = FLT_MAX;
  f[5] = isnan(NAN) ? 1 : 0;
  f[6] = floorf(M_PI_F) + fmaxf(n, 1);
}
