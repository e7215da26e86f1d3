// OpenCL's integer and relational functions. They have OpenCL's own overloads, so that a call picks the
// same one. Each is a template so that only those that are called get compiled.
#define GAMBOA_BUILTIN template <int = 0> static inline
template <class T> struct gamboa_range {
  static constexpr bool is_signed = (T)-1 < (T)1;
  static constexpr int bits = 8 * sizeof(T);
  static constexpr T most = (T)(~0ull >> (64 - bits + is_signed));
  static constexpr T least = (T)~most;
};
static inline gamboa_long gamboa_high(gamboa_long a, gamboa_long b) { return __mul64hi(a, b); }
static inline ulong gamboa_high(ulong a, ulong b) { return __umul64hi(a, b); }
template <class T> static inline T gamboa_high(T a, T b) { return (T)((ulong)a * (ulong)b >> gamboa_range<T>::bits); }

// The sum has twice the width, as a high and a low half.
template <class T, class U> static inline T gamboa_mad_sat(T a, T b, T c) {
  typedef gamboa_range<T> range;
  U low = (U)((ulong)a * (ulong)b + (ulong)c);
  T high = (T)((ulong)gamboa_high(a, b) + (low < (U)c) - (range::is_signed && (c >> (range::bits - 1))));
  if (!range::is_signed) return high ? (T)range::most : (T)low;
  return high == (T)low >> (range::bits - 1) ? (T)low : high >> (range::bits - 1) ? (T)range::least : (T)range::most;
}

#define GAMBOA_TOP(T, x) ((int)((ulong)(x) >> (gamboa_range<T>::bits - 1) & 1))
#define GAMBOA_NEGATIVE(T, x) (gamboa_range<T>::is_signed && GAMBOA_TOP(T, x))
#define GAMBOA_CHOICES(T, Signed, Unsigned)                                                     \
  GAMBOA_BUILTIN T select(T a, T b, Signed c) { return c ? b : a; }                             \
  GAMBOA_BUILTIN T select(T a, T b, Unsigned c) { return c ? b : a; }                           \
  GAMBOA_BUILTIN T bitselect(T a, T b, T c) {                                                   \
    Unsigned mask = gamboa_bits<Unsigned>(c);                                                   \
    return gamboa_bits<T>((Unsigned)((gamboa_bits<Unsigned>(a) & ~mask) | (gamboa_bits<Unsigned>(b) & mask))); \
  }
#define GAMBOA_INTEGER(T, S, U)                                                                 \
  GAMBOA_CHOICES(T, S, U)                                                                       \
  GAMBOA_BUILTIN U gamboa_abs(T x) { return GAMBOA_NEGATIVE(T, x) ? (U)(0 - (U)x) : (U)x; }     \
  GAMBOA_BUILTIN U abs_diff(T a, T b) { return a < b ? (U)b - (U)a : (U)a - (U)b; }             \
  GAMBOA_BUILTIN T hadd(T a, T b) { return (a >> 1) + (b >> 1) + (a & b & 1); }                 \
  GAMBOA_BUILTIN T rhadd(T a, T b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }              \
  GAMBOA_BUILTIN T add_sat(T a, T b) {                                                          \
    T sum = (T)((U)a + (U)b);                                                                   \
    if (GAMBOA_NEGATIVE(T, b)) return sum > a ? (T)gamboa_range<T>::least : sum;                \
    return sum < a ? (T)gamboa_range<T>::most : sum;                                            \
  }                                                                                             \
  GAMBOA_BUILTIN T sub_sat(T a, T b) {                                                          \
    T rest = (T)((U)a - (U)b);                                                                  \
    if (GAMBOA_NEGATIVE(T, b)) return rest < a ? (T)gamboa_range<T>::most : rest;               \
    return rest > a ? (T)gamboa_range<T>::least : rest;                                         \
  }                                                                                             \
  GAMBOA_BUILTIN T mul_hi(T a, T b) { return gamboa_high(a, b); }                               \
  GAMBOA_BUILTIN T mad_hi(T a, T b, T c) { return (T)((U)gamboa_high(a, b) + (U)c); }           \
  GAMBOA_BUILTIN T mad_sat(T a, T b, T c) { return gamboa_mad_sat<T, U>(a, b, c); }             \
  GAMBOA_BUILTIN T rotate(T x, T n) {                                                           \
    const uint last = gamboa_range<T>::bits - 1;                                                \
    return (T)((U)x << (n & last) | (U)x >> ((0 - (uint)n) & last));                            \
  }                                                                                             \
  GAMBOA_BUILTIN T gamboa_popcount(T x) { return sizeof(T) < 8 ? __popc((uint)(U)x) : __popcll((U)x); } \
  GAMBOA_BUILTIN T gamboa_clz(T x) {                                                            \
    return sizeof(T) < 8 ? (int)__clz((int)(U)x) - 32 + gamboa_range<T>::bits : (int)__clzll((long long)x); \
  }
#define GAMBOA_WIDTH(S, U)                                \
  GAMBOA_INTEGER(S, S, U) GAMBOA_INTEGER(U, S, U)         \
  GAMBOA_BUILTIN int gamboa_any(S x) { return GAMBOA_TOP(S, x); } \
  GAMBOA_BUILTIN int gamboa_all(S x) { return GAMBOA_TOP(S, x); }
#define GAMBOA_UPSAMPLE(Wide, T, U) \
  GAMBOA_BUILTIN Wide upsample(T high, U low) { return (Wide)((ulong)high << gamboa_range<T>::bits | low); }

namespace gamboa {
GAMBOA_WIDTH(gamboa_char, uchar) GAMBOA_WIDTH(short, ushort) GAMBOA_WIDTH(int, uint) GAMBOA_WIDTH(gamboa_long, ulong)
GAMBOA_CHOICES(float, int, uint) GAMBOA_CHOICES(double, gamboa_long, ulong)
GAMBOA_UPSAMPLE(short, gamboa_char, uchar) GAMBOA_UPSAMPLE(ushort, uchar, uchar)
GAMBOA_UPSAMPLE(int, short, ushort) GAMBOA_UPSAMPLE(uint, ushort, ushort)
GAMBOA_UPSAMPLE(gamboa_long, int, uint) GAMBOA_UPSAMPLE(ulong, uint, uint)
GAMBOA_BUILTIN int gamboa_mul24(int a, int b) { return (uint)a * (uint)b; }
GAMBOA_BUILTIN uint gamboa_mul24(uint a, uint b) { return a * b; }
GAMBOA_BUILTIN int gamboa_mad24(int a, int b, int c) { return (uint)a * (uint)b + (uint)c; }
GAMBOA_BUILTIN uint gamboa_mad24(uint a, uint b, uint c) { return a * b + c; }
}
#undef abs
#define abs gamboa_abs
#define popcount(x) gamboa_popcount(x)
#define clz(x) gamboa_clz(x)
#define mul24(a, b) gamboa_mul24(a, b)
#define mad24(a, b, c) gamboa_mad24(a, b, c)
