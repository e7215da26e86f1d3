// convert_type with its saturation and rounding modes, and the loads and stores of half.
enum gamboa_rounding { gamboa_rte, gamboa_rtz, gamboa_rtp, gamboa_rtn };

// Which way to move a value that was rounded to the nearest, given the side of the truth that it lies on.
static inline int gamboa_correction(gamboa_rounding mode, bool above, bool below, bool negative) {
  if (mode == gamboa_rtz) mode = negative ? gamboa_rtp : gamboa_rtn;
  return mode == gamboa_rtp && below ? 1 : mode == gamboa_rtn && above ? -1 : 0;
}
template <class To> static inline To gamboa_moved(To x, int way) { return way ? nextafter(x, (To)(way * INFINITY)) : x; }

template <class To> static inline To gamboa_to_real(double x, gamboa_rounding mode) {
  To nearest = (To)x;
  return gamboa_moved(nearest, gamboa_correction(mode, nearest > x, nearest < x, x < 0));
}
template <class To> static inline To gamboa_to_real(float x, gamboa_rounding) { return x; }
template <class To, class From> static inline To gamboa_to_real(From whole, gamboa_rounding mode) {
  typedef decltype(+whole) Wide;
  To nearest = (To)whole;
  bool beyond = nearest >= 2 * (To)(gamboa_range<Wide>::most / 2 + 1);
  Wide x = whole, back = beyond ? x : (Wide)nearest;
  return gamboa_moved(nearest, gamboa_correction(mode, beyond || back > x, back < x, nearest < 0));
}

template <class To, class From> static inline To gamboa_round(From x, gamboa_rounding mode, bool saturate) {
  typedef gamboa_range<To> range;
  x = mode == gamboa_rte ? rint(x) : mode == gamboa_rtp ? ceil(x) : mode == gamboa_rtn ? floor(x) : trunc(x);
  if (!saturate) return (To)x;
  return x != x ? (To)0 : x <= (From)range::least ? (To)range::least : x >= 2 * (From)(range::most / 2 + 1) ? (To)range::most : (To)x;
}
template <class To> static inline To gamboa_to_whole(float x, gamboa_rounding mode, bool saturate) { return gamboa_round<To>(x, mode, saturate); }
template <class To> static inline To gamboa_to_whole(double x, gamboa_rounding mode, bool saturate) { return gamboa_round<To>(x, mode, saturate); }
template <class To, class From> static inline To gamboa_to_whole(From x, gamboa_rounding, bool saturate) {
  typedef gamboa_range<To> range;
  if (!saturate) return (To)x;
  if (GAMBOA_NEGATIVE(decltype(+x), +x)) return (gamboa_long)x < (gamboa_long)range::least ? (To)range::least : (To)x;
  return (ulong)x > (ulong)range::most ? (To)range::most : (To)x;
}

// The devices convert between half and float to the nearest; the other modes start from there.
#if defined(__HIP__) || defined(__FLT16_MAX__)
typedef _Float16 gamboa_half;
static inline float gamboa_from_half(ushort bits) { return gamboa_bits<_Float16>(bits); }
static inline ushort gamboa_nearest_half(float x) { return gamboa_bits<ushort>((_Float16)x); }
#else
struct gamboa_half { ushort bits; };
static inline float gamboa_from_half(ushort bits) { float x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits)); return x; }
static inline ushort gamboa_nearest_half(float x) { ushort bits; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); return bits; }
#endif
static inline ushort gamboa_to_half(float x, gamboa_rounding mode) {
  ushort bits = gamboa_nearest_half(x);
  float nearest = gamboa_from_half(bits);
  int way = gamboa_correction(mode, nearest > x, nearest < x, x < 0);
  return bits + (x < 0 ? -way : way);
}
// An inexact float with its last bit set rounds again as the double would have.
static inline ushort gamboa_to_half(double x, gamboa_rounding mode) {
  float shorter = gamboa_to_real<float>(x, gamboa_rtz);
  return gamboa_to_half(shorter != x ? as_float(as_uint(shorter) | 1) : shorter, mode);
}

#define GAMBOA_MODES(each, name, T, saturate, usual)                                                   \
  each(name, T, saturate, usual) each(name##_rte, T, saturate, gamboa_rte) each(name##_rtz, T, saturate, gamboa_rtz) \
  each(name##_rtp, T, saturate, gamboa_rtp) each(name##_rtn, T, saturate, gamboa_rtn)
#define GAMBOA_TO_WHOLE(name, T, saturate, mode) \
  template <class From> static inline T name(From x) { return gamboa_to_whole<T>(x, mode, saturate); }
#define GAMBOA_TO_REAL(name, T, saturate, mode) \
  template <class From> static inline T name(From x) { return gamboa_to_real<T>(x, mode); }
#define GAMBOA_TO_HALF(name, T, saturate, mode) \
  template <class From> static inline void name(From x, size_t offset, gamboa_half *p) { ((T *)p)[offset] = gamboa_to_half(x + -0.0f, mode); }
#define GAMBOA_CONVERT(name, T) \
  GAMBOA_MODES(GAMBOA_TO_WHOLE, name, T, false, gamboa_rtz) GAMBOA_MODES(GAMBOA_TO_WHOLE, name##_sat, T, true, gamboa_rtz)
namespace gamboa {
GAMBOA_CONVERT(convert_char, gamboa_char) GAMBOA_CONVERT(convert_uchar, uchar)
GAMBOA_CONVERT(convert_short, short) GAMBOA_CONVERT(convert_ushort, ushort)
GAMBOA_CONVERT(convert_int, int) GAMBOA_CONVERT(convert_uint, uint)
GAMBOA_CONVERT(convert_long, gamboa_long) GAMBOA_CONVERT(convert_ulong, ulong)
GAMBOA_MODES(GAMBOA_TO_REAL, convert_float, float, false, gamboa_rte)
GAMBOA_MODES(GAMBOA_TO_REAL, convert_double, double, false, gamboa_rte)
GAMBOA_MODES(GAMBOA_TO_HALF, vstore_half, ushort, false, gamboa_rte)
template <int = 0> static inline float vload_half(size_t offset, const gamboa_half *p) { return gamboa_from_half(((const ushort *)p)[offset]); }
}
