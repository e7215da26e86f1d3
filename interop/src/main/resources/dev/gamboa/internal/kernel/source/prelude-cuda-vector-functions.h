// The built-ins of vectors. The library adds one of these macros for each name that a source uses.
#define GAMBOA_TYPE(name, T, N) typedef gamboa_vector<T, N> gamboa_v_##name;
#define GAMBOA_AS(name, T, N) \
  template <class A> static inline auto gamboa_v_##name(A a) { return gamboa_bits<gamboa_vector<T, N>>(a); }
template <class T> constexpr int gamboa_step = gamboa_width<T> + (gamboa_width<T> == 3);

// Most work lane by lane, through their scalar form. A test gives a mask, and an exponent stays an integer.
enum gamboa_kind { gamboa_kind_plain, gamboa_kind_test, gamboa_kind_unconverted };
template <gamboa_kind kind, class T, class A> static inline auto gamboa_argument(A a, int i) {
  if constexpr (gamboa_width<A> == 1 && kind != gamboa_kind_unconverted) return (T)a;
  else return gamboa_lane(a, i);
}
template <gamboa_kind kind, class F, class... A> static inline auto gamboa_each(F scalar, A... a) {
  typedef gamboa_widest<A...> V;
  typedef gamboa_lane_of<V> T;
  static_assert(((gamboa_width<A> < 2 || gamboa_width<A> == gamboa_width<V>) && ...), "the vectors differ in their number of lanes");
  if constexpr (gamboa_width<V> < 2) {
    return scalar(a...);
  } else if constexpr (kind == gamboa_kind_test) {
    GAMBOA_RETURN_LANES(gamboa_mask<V>, -scalar(gamboa_argument<kind, T>(a, i)...))
  } else {
    typedef gamboa_vector<decltype(scalar(gamboa_argument<kind, T>(a, 0)...)), gamboa_width<V>> R;
    GAMBOA_RETURN_LANES(R, scalar(gamboa_argument<kind, T>(a, i)...))
  }
}
#define GAMBOA_CALL_1(f) [](auto a) { return f(a); }
#define GAMBOA_CALL_2(f) [](auto a, auto b) { return f(a, b); }
#define GAMBOA_CALL_3(f) [](auto a, auto b, auto c) { return f(a, b, c); }
#define GAMBOA_EACH(name, arity, scalar, kind)                       \
  template <class... A> static inline auto gamboa_v_##name(A... all) { \
    return gamboa_each<gamboa_kind_##kind>(GAMBOA_CALL_##arity(scalar), all...); \
  }

// Memory needs only the alignment of a lane. The aligned forms for half step over a fourth lane.
#define GAMBOA_LOAD(name, N)                                                     \
  template <class T> static inline auto gamboa_v_##name(size_t at, T *p) {       \
    typedef gamboa_vector<gamboa_plain<T>, N> V;                                 \
    GAMBOA_RETURN_LANES(V, p[at * N + i])                                        \
  }
#define GAMBOA_STORE(name, N)                                                                             \
  template <class T> static inline void gamboa_v_##name(gamboa_vector<gamboa_plain<T>, N> v, size_t at, T *p) { \
    GAMBOA_FOR_LANES(N) p[at * N + i] = v[i];                                                             \
  }
#define GAMBOA_LOAD_HALF(name, N, aligned)                                       \
  template <class P> static inline auto gamboa_v_##name(size_t at, P p) {        \
    typedef gamboa_vector<float, N> V;                                           \
    GAMBOA_RETURN_LANES(V, vload_half(at * (N + (aligned && N == 3)) + i, p))    \
  }
#define GAMBOA_STORE_HALF(name, N, aligned, store)                                                   \
  template <class T, class P> static inline void gamboa_v_##name(gamboa_vector<T, N> v, size_t at, P p) { \
    GAMBOA_FOR_LANES(N) store(v[i], at * (N + (aligned && N == 3)) + i, p);                          \
  }

#define GAMBOA_OF_VECTOR template <class T, int N, class V = gamboa_vector<T, N>> static inline
namespace gamboa {
template <class A, class B, class C, int N> static inline auto select(A a, B b, gamboa_vector<C, N> c) { return gamboa_blend(c, b, a); }
GAMBOA_OF_VECTOR int gamboa_any(gamboa_vector<T, N> a) {
  T seen = 0;
  GAMBOA_FOR_LANES(N) seen |= a[i];
  return seen < 0;
}
GAMBOA_OF_VECTOR int gamboa_all(gamboa_vector<T, N> a) { return !gamboa_any(~a); }
template <class T, int M, class I, int N> static inline auto shuffle(gamboa_vector<T, M> a, gamboa_vector<I, N> mask) {
  typedef gamboa_vector<T, N> V;
  GAMBOA_RETURN_LANES(V, a[mask[i] % M])
}
template <class T, int M, class I, int N> static inline auto shuffle2(gamboa_vector<T, M> a, gamboa_vector<T, M> b, gamboa_vector<I, N> mask) {
  typedef gamboa_vector<T, N> V;
  GAMBOA_RETURN_LANES(V, mask[i] & M ? b[mask[i] % M] : a[mask[i] % M])
}

GAMBOA_OF_VECTOR T dot(gamboa_vector<T, N> a, gamboa_vector<T, N> b) {
  T sum = a.x * b.x;
  GAMBOA_FOR_LANES(N - 1) sum += a[i + 1] * b[i + 1];
  return sum;
}
GAMBOA_OF_VECTOR V cross(gamboa_vector<T, N> a, gamboa_vector<T, N> b) {
  GAMBOA_RETURN_LANES(V, i == 3 ? 0 : a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}
// A power of two that keeps the squares of the lanes from overflowing and from vanishing.
GAMBOA_OF_VECTOR T gamboa_scale(gamboa_vector<T, N> a) {
  T square = dot(a, a), large = (T)(sizeof(T) == 4 ? 0x1p90 : 0x1p600);
  return square > large ? 1 / large : square < 1 / large ? large : 1;
}
GAMBOA_OF_VECTOR T length(gamboa_vector<T, N> a) {
  T scale = gamboa_scale(a);
  return sqrt(dot(a * scale, a * scale)) / scale;
}
GAMBOA_OF_VECTOR V normalize(gamboa_vector<T, N> a) {
  V scaled = a * gamboa_scale(a);
  if (isinf(dot(scaled, scaled))) {
    GAMBOA_FOR_LANES(N) scaled[i] = copysign(isinf(a[i]) ? (T)1 : (T)0, a[i]);
  }
  T square = dot(scaled, scaled);
  return square == 0 ? a : scaled / sqrt(square);
}
GAMBOA_OF_VECTOR T distance(gamboa_vector<T, N> a, gamboa_vector<T, N> b) { return length(a - b); }
GAMBOA_OF_VECTOR T fast_length(gamboa_vector<T, N> a) { return sqrt(dot(a, a)); }
GAMBOA_OF_VECTOR T fast_distance(gamboa_vector<T, N> a, gamboa_vector<T, N> b) { return fast_length(a - b); }
GAMBOA_OF_VECTOR V fast_normalize(gamboa_vector<T, N> a) {
  T square = dot(a, a);
  return square == 0 ? a : a * rsqrtf(square);
}
}
