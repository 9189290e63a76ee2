// The layout and behaviour of pair, tuple, array, optional, complex and string_view.
#include <array>
#include <complex>
#include <cstddef>
#include <cuda/std/tuple>
#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

using namespace std;
#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(...) static_assert(is_same_v<__VA_ARGS__>, #__VA_ARGS__)

struct Empty {};
struct Explicit {
  constexpr explicit Explicit(int) {}
};
struct MoveOnly {
  MoveOnly() = default;
  MoveOnly(MoveOnly&&) = default;
};
struct Owner {
  __device__ Owner();
  __device__ Owner(const Owner&);
  __device__ ~Owner();
};
template <class T>
struct WithTail : T {
  char tail;
};

using Pair = pair<int, char>;
CHECK(sizeof(Pair) == 8 && sizeof(WithTail<Pair>) == 8 && is_standard_layout_v<Pair>);
CHECK(is_trivially_copy_constructible_v<Pair> && !is_trivially_copyable_v<Pair>);
CHECK(!is_same_v<Pair, cuda::std::pair<int, char>> && !is_copy_assignable_v<pair<const int, int>>);
CHECK(is_constructible_v<pair<Explicit, int>, Pair> &&
      !is_convertible_v<Pair, pair<Explicit, int>>);
CHECK(!is_default_constructible_v<pair<Explicit, int>> &&
      !is_copy_constructible_v<pair<MoveOnly, int>>);
CHECK(make_pair(1, 2) < make_pair(1, 3) && pair{2, 0} >= pair{1, 9} && pair{1, 2} != pair{1, 3});
CHECK(get<1>(Pair(1, 'a')) == 'a' && get<int>(Pair(1, 'a')) == 1 && get<char>(Pair()) == 0);

using Tuple = tuple<char, char, int>;
CHECK(sizeof(Tuple) == 8 && sizeof(tuple<int, char, char>) == 8 &&
      sizeof(tuple<char, int, char>) == 12);
CHECK(sizeof(WithTail<Tuple>) == 8 && sizeof(WithTail<tuple<int, char>>) == 12);
CHECK(sizeof(tuple<Empty, int>) == 4 && sizeof(tuple<Empty, Empty>) == 2 && is_empty_v<tuple<>>);
CHECK(is_trivially_copy_constructible_v<Tuple> && !is_trivially_move_constructible_v<Tuple>);
CHECK(!is_trivially_copyable_v<Tuple> && is_trivially_destructible_v<Tuple>);
CHECK(!is_copy_constructible_v<tuple<MoveOnly>> && is_move_constructible_v<tuple<MoveOnly, int>>);
CHECK(!is_convertible_v<int, tuple<Explicit>> && is_convertible_v<Pair, tuple<long, long>>);
CHECK(!is_default_constructible_v<tuple<int&>> && !is_constructible_v<Tuple, int, int>);
CHECK(tuple_size_v<const Tuple> == 3 && get<int>(Tuple(1, 2, 3)) == 3 && get<2>(Tuple()) == 0);
CHECK(tuple{1, 2.5} < tuple{1, 3} && tuple{1, 2} <= tuple{1, 2} &&
      tuple<long>(tuple{1}) == tuple{1});
CHECK(tuple_cat(tuple{1}, pair{2, 3}, array{4, 5}, tuple<>()) == tuple{1, 2, 3, 4, 5});
CHECK(apply(minus<>(), tuple{5, 3}) == 2 && make_from_tuple<Pair>(tuple{1, 'a'}).second == 'a');
CHECK(get<0>(get<0>(tuple<tuple<int>>(tuple{7}))) == 7);
SAME(tuple_element_t<2, const Tuple>, const int);
SAME(decltype(get<0>(declval<tuple<int&>>())), int&);
SAME(decltype(get<0>(declval<const tuple<int>>())), const int&&);
SAME(decltype(make_tuple(ref(declval<int&>()), "")), tuple<int&, const char*>);

constexpr array<int, 3> kArray = {1, 2, 3};
CHECK(sizeof(array<int, 0>) == 1 && is_trivial_v<array<int, 2>> && is_aggregate_v<array<int, 2>>);
CHECK(kArray.back() == 3 && kArray.at(1) == 2 && *kArray.rbegin() == 3 && get<0>(kArray) == 1);
CHECK(size(kArray) == 3 && end(kArray) - begin(kArray) == 3);

CHECK(sizeof(optional<char>) == 2 && sizeof(optional<Empty>) == 2 &&
      sizeof(WithTail<optional<int>>) == 12);
CHECK(is_trivially_copyable_v<optional<int>> && !is_trivially_destructible_v<optional<Owner>>);
CHECK(is_trivially_copy_constructible_v<optional<Pair>>&& is_copy_assignable_v<optional<Pair>>);
CHECK(is_copy_constructible_v<optional<Owner>> && !is_copy_constructible_v<optional<MoveOnly>>);
CHECK(optional<int>().value_or(4) == 4 && optional{3} == 3 && nullopt < optional{0} &&
      optional<int>() < 0);

CHECK(sizeof(complex<float>) == 8 && alignof(complex<float>) == 4 &&
      is_trivially_copyable_v<complex<double>>);
CHECK(is_convertible_v<complex<float>, complex<double>> &&
      !is_convertible_v<complex<double>, complex<float>>);
CHECK(complex<float>(1, 2).imag() == 2 && complex<double>(1) == 1.);

CHECK(string_view("kernel").substr(3) == "nel" && string_view("ab") < "b" &&
      string_view("abc").find('c') == 2);
CHECK(to_integer<int>(~byte{1} << 4 | byte{2}) == 0xe2);

struct Reversed {
  int a, b;
  template <size_t I>
  constexpr int get() const {
    return I == 0 ? b : a;
  }
};
template <>
struct std::tuple_size<Reversed> : integral_constant<size_t, 2> {};
template <size_t I>
struct std::tuple_element<I, Reversed> {
  using type = int;
};
constexpr int first_of(Reversed both) {
  const auto [first, second] = both;
  return first;
}
CHECK(first_of({1, 2}) == 2);

constexpr int bound() {
  const auto [a, b, c] = Tuple(1, 2, 3);
  auto [d, e] = pair{4, 5};
  const auto& [f, g, h] = kArray;
  return a + b + c + d + e + f + g + h;
}
CHECK(bound() == 21);

__global__ void library(int* out, const tuple<int, int>* numbers, optional<int> maybe,
                        complex<float> z, const string_view* text) {
  out[0] = get<0>(*numbers);
  out[1] = maybe.value_or(7);
  out[2] = z.imag();
  out[3] = text->size();
  const auto [x, y] = cuda::std::tuple<int, int>(out[4], out[5]);
  out[6] = x - y;
}
