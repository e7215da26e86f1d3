// Ordinary OpenCL C that C++ would read in another way, or not at all.
#define PARAMETERS global int *out, int one
#define PICK(c, a, b) ((c) ? (a) : (b))
#define VECTOR(type, width) type##width
#define EIGHT __attribute__((reqd_work_group_size(8, 1, 1)))
#if 0
template <class T> T same(T x) { return x; }
#endif

// This used to call our own int max(int, int).
/* See int clamp(int x, int low, int high). */
// commented gives 45
kernel void commented(PARAMETERS) { *out = 10 * clz(max((uchar)one, (uchar)9)) + clamp(9 * one, 0, 5); }

// picked gives 31
kernel void picked(PARAMETERS) { char a = 1, b = 2; *out = clz(PICK(one, a, b)); }

// sized gives 16
kernel void sized(PARAMETERS) {
  __typeof__(one < 2) truth;
  *out = sizeof(truth) + sizeof 'a' + sizeof(isnan(1.0f * one)) + sizeof !one;
}

// shifted gives 4
kernel void shifted(PARAMETERS) { for (int n = 33; n < 34; n++) *out = 8u * one >> n; }

// pasted gives 20
kernel void pasted(PARAMETERS) { *out = ((global const VECTOR(int, 3) *)out)[one].x; }

// group_after gives 8
__kernel EIGHT void group_after(PARAMETERS) { *out = get_local_size(0); }

// group_before gives 8
EIGHT __kernel void group_before(PARAMETERS) { *out = get_local_size(0); }

// group_of_prototype gives 8
kernel EIGHT void group_of_prototype(PARAMETERS);
kernel void group_of_prototype(PARAMETERS) { *out = get_local_size(0); }

// hinted gives 1
__attribute__((work_group_size_hint(8, 1, 1), vec_type_hint(float4))) void kernel hinted(PARAMETERS) { *out = one; }

// step gives 7
kernel void step(global int *out, __const int one) { *out = 6 + one; }

// dot gives 6
kernel void dot(PARAMETERS) { *out = 6 * one; }

// normalize gives 5
kernel void normalize(PARAMETERS) { int length = 5 * one; *out = length; }

// delete gives 1
kernel void delete(PARAMETERS) { int xor = one ^ 1, not = ~xor; *out = ~not ^ 1; }

// new gives 3
kernel void new(PARAMETERS, local int *this) { *this = 3 * one; *out = *this; }

// norm gives 10
constant int y1 = 4, sign = 3;
static int mix(int a, int b) { return a + b; }
kernel void norm(PARAMETERS) { int threadIdx = one, warpSize = 2; *out = mix(y1, sign) + threadIdx + warpSize; }

// compound gives 12
struct point { int x, y; };
static int digits(struct point p) { return 10 * p.x + p.y; }
kernel void compound(PARAMETERS) { *out = digits((struct point){one, 2}); }

// caller gives 33
kernel void lend(PARAMETERS, local int *held);
kernel void caller(PARAMETERS) { local int held; lend(out, 3 * one, &held); *out += held; }

// lend gives 10
kernel void lend(PARAMETERS, local int *held) { *held = one; *out = 10 * *held; }
