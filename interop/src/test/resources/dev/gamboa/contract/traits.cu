// Holds with a host's C++ library too, which is how the stand-ins' answers are checked.
#include <limits>
#include <type_traits>
#include <utility>

#define SAME(...) static_assert(std::is_same<__VA_ARGS__>::value, #__VA_ARGS__)
#define TRUE(...) static_assert(__VA_ARGS__, #__VA_ARGS__)

struct Base {};
struct Derived : Base {};
enum class Small : unsigned char {};

SAME(std::conditional<true, float, int>::type, float);
SAME(std::conditional_t<false, float, int>, int);
SAME(std::enable_if_t<true>, void);
SAME(std::remove_const<const int>::type, int);
SAME(std::remove_cv_t<const volatile int>, int);
SAME(std::remove_reference_t<int &&>, int);
SAME(std::remove_pointer_t<const int *const>, const int);
SAME(std::decay_t<const int &>, int);
SAME(std::decay_t<int[3]>, int *);
SAME(std::common_type_t<short, float>, float);
SAME(std::make_unsigned_t<long>, unsigned long);
SAME(std::make_unsigned_t<const char>, const unsigned char);
SAME(std::make_signed_t<unsigned long long>, long long);
SAME(std::underlying_type_t<Small>, unsigned char);
SAME(decltype(std::move(std::declval<int &>())), int &&);
TRUE(std::is_integral<const int>::value && !std::is_integral_v<float>);
TRUE(std::is_floating_point<const double>::value && std::is_arithmetic<const char>::value);
TRUE(std::is_signed<const float>::value && !std::is_signed_v<unsigned> && !std::is_signed_v<Base>);
TRUE(std::is_unsigned_v<bool> && !std::is_unsigned_v<int *>);
TRUE(std::is_pointer_v<int *const> && !std::is_pointer_v<int> && !std::is_const_v<const int *>);
TRUE(std::is_base_of_v<Base, Derived> && std::is_enum_v<Small> && std::is_trivially_copyable_v<Base>);
TRUE(std::is_convertible_v<Derived *, Base *> && !std::is_convertible_v<Small, int>);
TRUE(std::is_convertible<int, float>::value && !std::is_convertible<Base *, Derived *>::value);
TRUE(std::numeric_limits<int>::min() == -2147483647 - 1 && std::numeric_limits<unsigned char>::max() == 255);
TRUE(std::numeric_limits<long long>::max() == 0x7fffffffffffffff && std::numeric_limits<unsigned>::digits == 32);
TRUE(std::numeric_limits<float>::lowest() < -3e38f && std::numeric_limits<double>::epsilon() == 0x1p-52);

template <class T> __device__ int pick(T, std::true_type) { return 1; }
template <class T> __device__ int pick(T, std::false_type) { return 2; }

extern "C" __global__ void k(int *x) {
  int a = 10, b = 20;
  std::swap(a, b);
  *x = a + pick(x, std::is_pointer<int *>()) + 100 * pick(x, std::is_same<int, float>());
}
