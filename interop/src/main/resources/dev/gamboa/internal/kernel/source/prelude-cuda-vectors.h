// OpenCL's vector types and their operators. A form that C++ would read in another way does not build.
template <class T, int N> struct gamboa_vector;
template <class T, int N> struct gamboa_target;
template <bool> struct gamboa_only {};
template <> struct gamboa_only<true> { typedef int type; };
#define GAMBOA_IF(...) typename gamboa_only<(__VA_ARGS__)>::type = 0
template <class A, class B> constexpr bool gamboa_equal = false;
template <class A> constexpr bool gamboa_equal<A, A> = true;

// A scalar counts as a vector of one lane, which repeats. What is no number has no lanes.
template <class T, int N> struct gamboa_shaped { typedef T lane; typedef gamboa_vector<T, N> type; static constexpr int width = N; };
template <class T> struct gamboa_shaped<T, 1> { typedef T lane; typedef T type; static constexpr int width = 1; };
template <class T> struct gamboa_shape { typedef T lane; typedef T type; static constexpr int width = !__is_class(T) && !__is_union(T); };
template <class T> struct gamboa_shape<T *> { typedef T *lane; typedef T *type; static constexpr int width = 0; };
template <class T> struct gamboa_shape<T &> : gamboa_shape<T> {};
template <class T> struct gamboa_shape<const T> : gamboa_shape<T> {};
template <class T> struct gamboa_shape<volatile T> : gamboa_shape<T> {};
template <class T> struct gamboa_shape<const volatile T> : gamboa_shape<T> {};
template <class T, int N> struct gamboa_shape<gamboa_vector<T, N>> : gamboa_shaped<T, N> {};
template <class T, int N> struct gamboa_shape<gamboa_target<T, N>> : gamboa_shaped<T, N> {};
template <class T> constexpr int gamboa_width = gamboa_shape<T>::width;
template <class T> using gamboa_lane_of = typename gamboa_shape<T>::lane;
template <class T> using gamboa_plain = typename gamboa_shape<T>::type;
template <class A> constexpr A gamboa_lane(A scalar, int) { return scalar; }
template <class T, int N> constexpr T gamboa_lane(const gamboa_vector<T, N> &v, int i) { return v[i]; }
template <class T, int N> constexpr T *gamboa_lane(gamboa_vector<T, N> *v, int i) { return &(*v)[i]; }
template <class C> constexpr auto gamboa_lane(gamboa_counted<C> count, int i) { return gamboa_lane(count.bits, i); }

// The first vector among some types, or else the last of them.
template <class A, class... B> struct gamboa_first_vector : gamboa_first_vector<B...> {};
template <class A> struct gamboa_first_vector<A> { typedef A type; };
template <class T, int N, class B, class... C> struct gamboa_first_vector<gamboa_vector<T, N>, B, C...> { typedef gamboa_vector<T, N> type; };
template <class... A> using gamboa_widest = typename gamboa_first_vector<A...>::type;
template <class V, class... A> constexpr bool gamboa_fits = ((gamboa_equal<V, A> || gamboa_width<A> == 1) && ...);

// What a comparison gives: signed lanes of the same size, which are -1 for true.
template <int size> struct gamboa_signed { typedef gamboa_long type; };
template <> struct gamboa_signed<1> { typedef gamboa_char type; };
template <> struct gamboa_signed<2> { typedef short type; };
template <> struct gamboa_signed<4> { typedef int type; };
template <class V> using gamboa_mask = gamboa_vector<typename gamboa_signed<sizeof(gamboa_lane_of<V>)>::type, gamboa_width<V>>;

// Lanes by their numbers, and .lo, .hi, .even and .odd in that order.
template <int... I> struct gamboa_picks {};
template <int which> struct gamboa_half_of {};
template <int N, int first, int step, int... I> struct gamboa_series : gamboa_series<N - 1, first, step, first + (N - 1) * step, I...> {};
template <int first, int step, int... I> struct gamboa_series<0, first, step, I...> { typedef gamboa_picks<I...> type; };
template <int N, int which, int half = (N + 1) / 2>
using gamboa_half_picks = typename gamboa_series<half, which == 1 ? half : which == 3, which / 2 + 1>::type;

#define GAMBOA_FOR_LANES(N) _Pragma("unroll") for (int i = 0; i < N; i++)
#define GAMBOA_RETURN_LANES(V, ...)                                                       \
  V result = {gamboa_literal(), 0};                                                       \
  GAMBOA_FOR_LANES(gamboa_width<V>) result[i] = (gamboa_lane_of<V>)(__VA_ARGS__);         \
  return result;

// Each lane is a member of its own, as NVRTC before 12.8 has no anonymous structs to lay over an array.
// Three lanes take the room of four.
struct gamboa_literal {};
template <class T, int N> struct gamboa_fields;
#define GAMBOA_FIELD(...) union { T __VA_ARGS__; };
#define GAMBOA_ZEROED(name, ...) , name()
#define GAMBOA_MEMBER(name, ...) , &gamboa_fields::name
// A constant expression allows no cast, and at run time the members' table would cost the wide loads.
#define GAMBOA_INDEXING(Q)                                                                                                      \
  constexpr Q T &operator[](int i) Q { return __builtin_is_constant_evaluated() ? this->*gamboa_member(i) : ((Q T *)this)[i]; } \
  Q volatile T &operator[](int i) Q volatile { return ((Q volatile T *)this)[i]; }
#define GAMBOA_FIELDS(N, room, later)                                        \
  template <class T> struct alignas(room * sizeof(T)) gamboa_fields<T, N> {  \
    GAMBOA_FIELD(s0, x) later(GAMBOA_FIELD)                                  \
    gamboa_fields() = default;                                               \
    constexpr gamboa_fields(gamboa_literal) : s0() later(GAMBOA_ZEROED) {}   \
    static constexpr T gamboa_fields::*gamboa_member(int i) {                \
      T gamboa_fields::*lanes[] = {&gamboa_fields::s0 later(GAMBOA_MEMBER)}; \
      return lanes[i];                                                       \
    }                                                                        \
    GAMBOA_INDEXING() GAMBOA_INDEXING(const)                                 \
  };
#define GAMBOA_UP_TO_2(each) each(s1, y)
#define GAMBOA_UP_TO_3(each) each(s1, y) each(s2, z) each(gamboa_spare)
#define GAMBOA_UP_TO_4(each) each(s1, y) each(s2, z) each(s3, w)
#define GAMBOA_UP_TO_8(each) GAMBOA_UP_TO_4(each) each(s4) each(s5) each(s6) each(s7)
#define GAMBOA_UP_TO_16(each) GAMBOA_UP_TO_8(each) each(s8) each(s9) each(sa) each(sb) each(sc) each(sd) each(se) each(sf)
GAMBOA_FIELDS(2, 2, GAMBOA_UP_TO_2)
GAMBOA_FIELDS(3, 4, GAMBOA_UP_TO_3)
GAMBOA_FIELDS(4, 4, GAMBOA_UP_TO_4)
GAMBOA_FIELDS(8, 8, GAMBOA_UP_TO_8)
GAMBOA_FIELDS(16, 16, GAMBOA_UP_TO_16)

// A number in an initializer. It can fill a lane, but not a whole vector, as C would go on to the next lane.
template <class T> struct gamboa_vector_needs_braces_round {
  T number;
  template <class U, GAMBOA_IF(!__is_class(U) && !__is_union(U))> constexpr operator U() const { return (U)number; }
};
template <class A> constexpr auto gamboa_element(A a) {
  if constexpr (gamboa_width<A> == 1) return gamboa_vector_needs_braces_round<A>{a};
  else return a;
}
template <class A> constexpr int gamboa_room = gamboa_width<A>;
template <class T> constexpr int gamboa_room<gamboa_vector_needs_braces_round<T>> = 1;

#define GAMBOA_CHECK_PICKS(N, I) static_assert(((I < N + (N == 3)) && ...), "the vector has no such component")
template <class T, int N> struct gamboa_vector : gamboa_fields<T, N> {
  typedef gamboa_vector V;
  typedef gamboa_fields<T, N> Fields;
  gamboa_vector() = default;

  // A cast that was not rewritten may be a literal, of which C++ would keep the last operand alone. So a
  // scalar widens only without a cast. A bool does not, as it may be a comparison, which is 1, or a bool, which is -1.
  template <class S, class... None, GAMBOA_IF(gamboa_width<S> == 1 && !gamboa_equal<S, bool> && !sizeof...(None))>
  constexpr gamboa_vector(S scalar, None...) : V(gamboa_literal(), scalar) {}
  template <class S, GAMBOA_IF(gamboa_width<S> == 1)> explicit gamboa_vector(S write_the_vector_type_by_its_name) = delete;

  template <class A> constexpr gamboa_vector(gamboa_literal tag, A a) : Fields(tag) {
    static_assert(gamboa_fits<V, A>, "a vector is made from a scalar or a vector of its own type; use convert_");
    GAMBOA_FOR_LANES(N) (*this)[i] = (T)gamboa_lane(a, i);
  }
  template <class A, class B, class... C> constexpr gamboa_vector(gamboa_literal tag, A a, B b, C... c) : Fields(tag) {
    static_assert(gamboa_room<A> + (gamboa_room<B> + ... + gamboa_room<C>) == N, "a vector literal needs one value for each lane");
    int at = put(put(0, a), b);
    ((at = put(at, c)), ...);
  }
  template <class A, class B, class... C, GAMBOA_IF(gamboa_room<A> > 0)>
  constexpr gamboa_vector(A a, B b, C... c) : V(gamboa_literal(), a, b, c...) {}
  template <class A> constexpr int put(int at, A a) {
    GAMBOA_FOR_LANES(gamboa_room<A>) (*this)[at + i] = (T)gamboa_lane(a, i);
    return at + gamboa_room<A>;
  }

  // As templates these leave the type trivial.
  template <int = 0> gamboa_vector(const volatile V &v) { GAMBOA_FOR_LANES(N) (*this)[i] = v[i]; }
  template <int = 0> V operator=(const volatile V &v) { return *this = V{gamboa_literal(), v}; }
  template <int = 0> V operator=(const volatile V &v) volatile { return *this = V{gamboa_literal(), v}; }
  template <int = 0> V operator=(const V &v) volatile {
    GAMBOA_FOR_LANES(N) (*this)[i] = v[i];
    return v;
  }

  // The result is const, so that a write that was taken for a read does not build.
  template <int... I> constexpr const typename gamboa_shaped<T, sizeof...(I)>::type get(gamboa_picks<I...>) const {
    GAMBOA_CHECK_PICKS(N, I);
    const V whole = *this; // one wide load, as a lane alone does not tell the alignment
    return {whole[I]...};
  }
  template <int... I> decltype(auto) set(gamboa_picks<I...>) & {
    GAMBOA_CHECK_PICKS(N, I);
    if constexpr (sizeof...(I) == 1) return (*this)[(I + ...)];
    else return gamboa_target<T, sizeof...(I)>{{&(*this)[I]...}};
  }
  template <int which> constexpr decltype(auto) get(gamboa_half_of<which>) const { return get(gamboa_half_picks<N, which>()); }
  template <int which> decltype(auto) set(gamboa_half_of<which>) & { return set(gamboa_half_picks<N, which>()); }
};

// The lanes that a swizzle writes.
template <class T, int N> struct gamboa_target {
  typedef gamboa_vector<T, N> V;
  T *lanes[N];
  operator V() const { GAMBOA_RETURN_LANES(V, *lanes[i]) }
  V operator=(V v) const {
    GAMBOA_FOR_LANES(N) *lanes[i] = v[i];
    return v;
  }
  template <int... I> decltype(auto) set(gamboa_picks<I...>) const {
    static_assert(((I < N) && ...), "the vector has no such component");
    if constexpr (sizeof...(I) == 1) return *lanes[(I + ...)];
    else return gamboa_target<T, sizeof...(I)>{{lanes[I]...}};
  }
  template <int which> decltype(auto) set(gamboa_half_of<which>) const { return set(gamboa_half_picks<N, which>()); }
};

// `+(gamboa_cast<V>) x` binds as `(V) x` does. In a cast, though not in a literal, a true bool sets every bit.
template <class V> struct gamboa_cast {
  gamboa_plain<V> value;
  template <class A> constexpr gamboa_cast(A a) : value{gamboa_literal(), a} {}
  constexpr gamboa_cast(bool truth) : value{gamboa_literal(), -(int)truth} {}
  constexpr gamboa_plain<V> operator+() const { return value; }
};

// A scalar beside a vector takes the type of its lanes, which must be of no lower rank.
template <class T> constexpr int gamboa_rank = sizeof(T) + (gamboa_equal<T, float> || gamboa_equal<T, double> ? 8 : 0);
#define GAMBOA_CHECK_RANKS                                                                                              \
  static_assert(gamboa_rank<gamboa_lane_of<A>> <= gamboa_rank<gamboa_lane_of<V>> && gamboa_rank<gamboa_lane_of<B>> <= gamboa_rank<gamboa_lane_of<V>>, \
                "the scalar operand has a greater rank than the vector's lanes; cast it");
#define GAMBOA_OF_TWO template <class A, class B, class V = gamboa_widest<A, B>, GAMBOA_IF(gamboa_width<V> > 1 && gamboa_fits<V, A, B>)>
#define GAMBOA_OF_ONE template <class A, class V = gamboa_plain<A>, GAMBOA_IF(gamboa_width<V> > 1)>
#define GAMBOA_OPERAND(a) (gamboa_lane_of<V>)gamboa_lane(a, i)
#define GAMBOA_ASSIGNING(op)                                                        \
  template <class A, class B, class V = gamboa_plain<A>, GAMBOA_IF(gamboa_width<V> > 1)> \
  static inline V operator op##=(A &&a, B b) { V old = a; return a = old op b; }
#define GAMBOA_ARITHMETIC(op) \
  GAMBOA_OF_TWO static constexpr V operator op(A a, B b) { GAMBOA_CHECK_RANKS GAMBOA_RETURN_LANES(V, GAMBOA_OPERAND(a) op GAMBOA_OPERAND(b)) } \
  GAMBOA_ASSIGNING(op)
#define GAMBOA_COMPARISON(op)                                                       \
  GAMBOA_OF_TWO static constexpr gamboa_mask<V> operator op(A a, B b) {             \
    GAMBOA_CHECK_RANKS GAMBOA_RETURN_LANES(gamboa_mask<V>, -(int)(GAMBOA_OPERAND(a) op GAMBOA_OPERAND(b))) \
  }
#define GAMBOA_VECTOR_SHIFT(op, operand)                                                                        \
  template <class T, int N> static constexpr auto operator op(gamboa_vector<T, N> a, gamboa_shift_tag) { return a; } \
  template <class T, int N, class B, class V = gamboa_vector<T, N>> static constexpr V operator op(gamboa_vector<T, N> a, B b) { \
    static_assert(gamboa_width<B> < 2 || gamboa_width<B> == N, "the count of a shift has too many or too few lanes"); \
    GAMBOA_RETURN_LANES(V, operand op (gamboa_lane(b, i) & (8 * sizeof(T) - 1)))                                \
  }                                                                                                             \
  GAMBOA_ASSIGNING(op)
#define GAMBOA_UNARY(op, R, lane) \
  template <class T, int N, class V = gamboa_vector<T, N>> static constexpr R operator op(gamboa_vector<T, N> a) { GAMBOA_RETURN_LANES(R, lane) }
#define GAMBOA_COUNTING(op, step)                                              \
  GAMBOA_OF_ONE static inline V operator op(A &&a) { return a += (gamboa_char)step; } \
  GAMBOA_OF_ONE static inline V operator op(A &&a, int) { V old = a; a += (gamboa_char)step; return old; }
GAMBOA_ARITHMETIC(+) GAMBOA_ARITHMETIC(-) GAMBOA_ARITHMETIC(*) GAMBOA_ARITHMETIC(/) GAMBOA_ARITHMETIC(%)
GAMBOA_ARITHMETIC(&) GAMBOA_ARITHMETIC(|) GAMBOA_ARITHMETIC(^)
GAMBOA_COMPARISON(==) GAMBOA_COMPARISON(!=) GAMBOA_COMPARISON(<) GAMBOA_COMPARISON(>)
GAMBOA_COMPARISON(<=) GAMBOA_COMPARISON(>=) GAMBOA_COMPARISON(&&) GAMBOA_COMPARISON(||)
GAMBOA_VECTOR_SHIFT(<<, (ulong)a[i]) GAMBOA_VECTOR_SHIFT(>>, a[i])
GAMBOA_UNARY(+, V, a[i]) GAMBOA_UNARY(-, V, -a[i]) GAMBOA_UNARY(~, V, ~a[i])
GAMBOA_UNARY(!, gamboa_mask<V>, -(int)!a[i])
GAMBOA_COUNTING(++, 1) GAMBOA_COUNTING(--, -1)

// A vector chooses by the top bit of each lane.
template <class C, class A, class B> static inline auto gamboa_blend(C c, A a, B b) {
  typedef gamboa_vector<gamboa_lane_of<gamboa_widest<A, B>>, gamboa_width<C>> V;
  static_assert(gamboa_fits<V, A, B> && sizeof(V) == sizeof(C), "a vector condition needs lanes of the result's size and number");
  GAMBOA_RETURN_LANES(V, (c[i] >> (8 * sizeof(c[i]) - 1)) & 1 ? GAMBOA_OPERAND(a) : GAMBOA_OPERAND(b))
}
template <class C, class F> static inline auto gamboa_choose(C c, F either) {
  if constexpr (gamboa_width<C> > 1) return gamboa_blend(c, either(true), either(false));
  else return either(c);
}
