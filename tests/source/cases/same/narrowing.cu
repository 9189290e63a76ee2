// Whether narrowing in braces fails a substitution.
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "../value.cuh"

#define HD __host__ __device__

struct Count {
  HD constexpr Count(int n) : n(n) {}
  int n;
};
struct Small {
  HD constexpr Small(char n, const char* = nullptr) : n(n) {}
  char n;
};
struct Two {
  HD Two(float, char) {}
  HD Two(void*, int) {}
};
struct Aggregate {
  int n;
};
enum Plain : long { big = 1L << 40 };

template <class T, class... Args>
HD constexpr auto braces(int) -> decltype(T{std::declval<Args>()...}, 1) {
  return 1;
}
template <class T, class... Args>
HD constexpr int braces(long) {
  return 0;
}
VALUE(constructors, braces<Count, double>(0) + 2 * braces<Count, const long&>(0) +
                        4 * braces<Two, double, int>(0) + 8 * braces<Small, int, char*>(0) +
                        16 * braces<Count, Plain>(0) + 32 * braces<Count, int>(0))
VALUE(others, braces<Aggregate, long>(0) + 2 * braces<int, double>(0) + 4 * braces<Count, int*>(0) +
                  8 * braces<Count>(0) + 16 * braces<long, int>(0) + 32 * braces<Two, int>(0) +
                  64 * braces<Aggregate, short>(0) + 128 * braces<int[2], int, int>(0) +
                  256 * braces<const int&, int&>(0) + 512 * braces<void, int>(0))

template <class T, class = void>
struct TakesReal : std::false_type {};
template <class T>
struct TakesReal<T, std::void_t<decltype(T{1.5})>> : std::true_type {};
template <class T, class = void>
struct TakesOne : std::false_type {};
template <class T>
struct TakesOne<T, std::void_t<decltype(T{1})>> : std::true_type {};
VALUE(constants, TakesReal<Count>::value + 2 * TakesReal<Aggregate>::value +
                     4 * TakesOne<Small>::value + 8 * TakesOne<char>::value)

template <class T>
HD auto count_of(T value, int) -> decltype(Count{value}) {
  return Count(value);
}
template <class T>
HD Aggregate count_of(T, long) {
  return {7};
}
template <class T, int N>
using Sized = decltype(std::integral_constant<int, T{N}.n>());
VALUE(parameters, count_of(2.5, 0).n + 10 * count_of("", 0).n + 100 * Sized<Small, 3>::value)

template <class T, class U>
HD constexpr auto sum(U x, int) -> decltype(T{x.n + 1L}, T{x.n}, 1) {
  return 1;
}
template <class T, class U>
HD constexpr int sum(U, long) {
  return 0;
}
struct Bits {
  int low : 3;
};
template <class T>
HD constexpr auto uncast(Bits bits) -> decltype(Aggregate{bits.low}, T{'a', 0}, 1) {
  return 1;
}
VALUE(expressions,
      sum<Count>(Count(1), 0) + 2 * sum<Aggregate>(Count(1), 0) + 4 * uncast<Small>(Bits()))
