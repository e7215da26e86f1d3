// Applies the function that `which` selects. T is float or double.
#ifndef T
#define T float
#endif

__kernel void evaluate(int which, __global const T *xs, __global const T *ys, __global T *out, int n) {
  size_t i = get_global_id(0);
  if (i >= n) return;
  T x = xs[i], y = ys[i];
  switch (which) {
    case 0: out[i] = acos(x); break;
    case 1: out[i] = asin(x); break;
    case 2: out[i] = atan(x); break;
    case 3: out[i] = atan2(x, y); break;
    case 4: out[i] = cbrt(x); break;
    case 5: out[i] = ceil(x); break;
    case 6: out[i] = cos(x); break;
    case 7: out[i] = cosh(x); break;
    case 8: out[i] = exp(x); break;
    case 9: out[i] = exp2(x); break;
    case 10: out[i] = expm1(x); break;
    case 11: out[i] = fabs(x); break;
    case 12: out[i] = floor(x); break;
    case 13: out[i] = fma(x, y, x); break;
    case 14: out[i] = fmod(x, y); break;
    case 15: out[i] = hypot(x, y); break;
    case 16: out[i] = log(x); break;
    case 17: out[i] = log10(x); break;
    case 18: out[i] = log1p(x); break;
    case 19: out[i] = pow(x, y); break;
    case 20: out[i] = remainder(x, y); break;
    case 21: out[i] = rint(x); break;
    case 22: out[i] = rsqrt(x); break;
    case 23: out[i] = sin(x); break;
    case 24: out[i] = sinh(x); break;
    case 25: out[i] = sqrt(x); break;
    case 26: out[i] = tan(x); break;
    case 27: out[i] = tanh(x); break;
  }
}
