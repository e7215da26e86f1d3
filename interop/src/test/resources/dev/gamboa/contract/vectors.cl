// Vectors in the forms that real kernel files have. The kernel writes the line of each check that fails.
#define CHECK(test) if (!(test)) *failed++ = __LINE__; ++*count
#define SAME(a, b) CHECK(all((a) == (b)))
#define VECTOR(type, width) type##width
#define HALF_OF(v) (v).lo

typedef float4 colour;
typedef colour paint;
typedef struct { int lo, hi; float2 xy; } Range;
typedef struct { char tag; float3 at; short8 rest; } Body;
constant int4 table[] = {(int4)(1, 2, 3, 4), {5, 6, 7, 8}, (int4)(9) * 2};

static float4 twice(float4 v) { return v * 2; }
static int next(int *state) { return ++*state; }

kernel void checks(global int *count, global int *failed, global float *memory, int one) {
  int4 v = (int4)(1, 2, 3, 4) * one;
  float4 f = convert_float4(v);

  // Sizes and alignment
  CHECK(sizeof(char3) == 4 && sizeof(VECTOR(int, 3)) == 16 && sizeof(long16) == 128 && sizeof(Body) == 48);
  CHECK(__alignof__(short8) == 16 && __alignof__(long4) == 32 && sizeof(v.xyz) == 16 && sizeof(v < 2) == 16);
  CHECK(vec_step(float3) == 4 && vec_step(v.lo) == 2 && vec_step(int) == 1);

  // Literals and casts
  SAME((int8)(v.hi, 0, v, 9), (int8)(3, 4, 0, 1, 2, 3, 4, 9));
  SAME((paint)(one, 2, 3, 4), f);
  SAME((const VECTOR(float, 4))(f.s01, f.s23), f);
  SAME((int4)one + (int4)(short)2 - (int4)-one, (int4)(4));
  SAME((int4)(one > 0) + (int4)!one, 1);
  bool yes = one;
  SAME((int4)yes, -1);
  SAME((float2)yes * 10 + (float2)(yes), -9);
  SAME(((int2){one, 2}), v.xy);
  CHECK((int4)(5, 6, 7, 8).z == 7);
  SAME(table[one] + table[2], (int4)(23, 24, 25, 26));
  int state = 0;
  SAME((int2)(next(&state), next(&state)), v.lo);
  float4 zero = 0, pair[2] = {f, {4, 3, 2, one}};
  SAME(twice(1.5f) + zero + pair[1].wzyx, f + 3);

  // Swizzles
  int16 wide = (int16)(v, v * 10, v * 100, v * 1000);
  SAME(wide.sFa50, (int4)(4000, 300, 20, 1));
  SAME(wide.hi.even.odd + wide.SB, (int2)(700, 3400));
  SAME(v.xxy.lo, 1);
  int4 w = v;
  w.wx = v.xy;
  SAME(w, (int4)(2, 2, 3, 1));
  w.lo = w.hi;
  w.hi.x = 7;
  HALF_OF(w) += 10;
  SAME(w, (int4)(13, 11, 7, 1));
  w.xy = w.yx;
  ++w.odd;
  w.even--;
  (w.wzy).zy <<= one;
  SAME(w, (int4)(10, 28, 12, 2));
  int4 *p = &w;
  p->zw = 5;
  CHECK(p->hi.hi == 5 && (w.xz = (int2)(1, 2)).y == 2);
  Range range = {.lo = 1, .hi = 2, .xy = (float2)(3, 4)};
  range.hi += v.hi.lo;
  range.xy.yx = range.xy;
  CHECK(range.hi == 5 && range.xy.hi == 3 && range.lo == 1);

  // Operators
  SAME((uchar4)(200, 100, 1, 0) + (uchar)(100 * one), (uchar4)(44, 200, 101, 100));
  SAME((char2)(one, -128) >> (char2)(8, 9), (char2)(1, -64));
  SAME(v << 33 * one, v * 2);
  SAME(f > 2.5f, (int4)(0, 0, -1, -1));
  SAME(!(v & 1) || v == 1, (int4)(-1, -1, 0, -1));
  SAME(v > 2 ? f : -f, (float4)(-1, -2, 3, 4));
  SAME(v ? 1 : v == 2 ? 5 : 6, (int4)(6, 5, 6, 6));
  SAME(one ? f : 0.0f, f);
  CHECK((any(v > 3) ? next(&state) : next(&state) * 100) == 3 && state == 3);
  volatile int2 changing = v.lo;
  changing += v.hi;
  w.lo = changing;
  SAME(w.lo, (int2)(4, 6));

  // Conversions and memory
  SAME(convert_uchar4_sat_rte(f * 100.5f - 110), (uchar4)(0, 91, 192, 255));
  SAME(as_uchar4(0x04030201 * one), convert_uchar4(v));
  SAME(as_int3(f), as_int4(f).xyz);
  vstore4(f, 0, memory + 1);
  vstore3(f.wzy, 2, memory);
  SAME(vload8(0, memory + 1), (float8)(f, 0, 4, 3, 2));
  vstorea_half3_rtz(f.xyz + 0.0009f, 1, (global half *)(memory + 12));
  SAME(vload_half2(2, (global half *)(memory + 12)), f.xy);

  // Built-ins
  SAME(clamp(f, 1.5f, 3), (float4)(1.5f, 2, 3, 3));
  SAME(min(v, 2) + max(v, v.wzyx), (int4)(5, 5, 5, 6));
  SAME(mix(f, f * 3, 0.5f) + step(2.5f, f), (float4)(2, 4, 7, 9));
  SAME(select(v, -v, (int4)(1, -1, 0, INT_MIN)), (int4)(1, -2, 3, -4));
  SAME(isless(f, (float4)2) + isnan(f), (int4)(-1, 0, 0, 0));
  SAME(abs((char2)(-128, one)), (uchar2)(128, 1));
  SAME(ldexp(f, one), f * 2);
  float4 whole, part = fract(f / 2, &whole);
  SAME(part + whole * 2, (float4)(0.5f, 2, 2.5f, 4));
  SAME(shuffle2(v, -v, (uint2)(9, 6)), (int2)(2, -3));
  CHECK(dot(f, f) == 30 && fabs(length(f.zw) - 5) < 1e-5f && fabs(distance(f.xy, f.xy + f.zw) - 5) < 1e-5f);
  SAME(cross(f.xyz, f.yzw), (float3)(-1, 2, -1));
  CHECK(all(fabs(normalize(f.zw) - (float2)(0.6f, 0.8f)) < 1e-6f));
}

kernel void by_value(char first, float3 a, uchar2 b, long16 c, global long *out) {
  *out = first + a.z + b.y + c.sf;
}

kernel void mirror(global float4 *points, local float4 *given) {
  local uchar8 own[2];
  size_t i = get_local_id(0);
  given[i] = points[i];
  own[i] = (uchar8)(i);
  barrier(CLK_LOCAL_MEM_FENCE);
  points[i].xyz = given[1 - i].zyx + own[1 - i].s7;
}

kernel void halve(global uchar4 *pixels) { *pixels = convert_uchar4_sat_rte(convert_float4(*pixels) * 0.5f); }
