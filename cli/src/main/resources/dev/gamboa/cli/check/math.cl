// REAL is float or double. Fills one row of n results for each function that MathCases lists.
__kernel void math(__global const REAL *in, __global REAL *out, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  REAL x = in[i];
  out[0 * n + i] = sqrt(x);
  out[1 * n + i] = exp(x);
  out[2 * n + i] = log(x);
  out[3 * n + i] = sin(x);
  out[4 * n + i] = cos(x);
  out[5 * n + i] = atan(x);
  out[6 * n + i] = pow(x, x);
  out[7 * n + i] = floor(x);
}
