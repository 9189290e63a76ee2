// flags: -std=c++20
// What is constexpr, and so callable in device code, from C++20 on.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <compare>
#include <complex>
#include <concepts>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>
#include <version>

using namespace std;
#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)

constexpr array kSorted = {1, 2, 2, 5};
constexpr const int *kFirst = kSorted.data(), *kLast = kFirst + 4;
CHECK(min({3, 1, 2}) == 1 && max({3, 1, 2}, greater<>()) == 1 && clamp(9, 0, 5) == 5);
CHECK(minmax({3, 1, 2}) == pair{1, 3} && minmax_element(kFirst, kLast - 1).second == kFirst + 2);
CHECK(lower_bound(kFirst, kLast, 2) == kFirst + 1 && upper_bound(kFirst, kLast, 2) == kFirst + 3);
CHECK(count(kFirst, kLast, 2) == 2 && is_sorted(kFirst, kLast) && !binary_search(kFirst, kLast, 3));
CHECK(kSorted < array{1, 2, 3, 0} && !equal(kFirst, kLast, kFirst, kLast - 1));
CHECK(accumulate(kFirst, kLast, 1, multiplies<int>()) == 20 &&
      inner_product(kFirst, kLast, kFirst, 0) == 34);
CHECK(gcd(-12, 18L) == 6 && midpoint(5, 2) == 4 && midpoint(INT_MIN, INT_MAX) == -1);
CHECK(midpoint(3e38F, 3e38F) == 3e38F && lerp(1., 3., .5) == 2 &&
      is_same_v<decltype(lerp(1, 2, .5F)), double>);
CHECK(cmp_less(-1, 1U) && !in_range<unsigned char>(256) && !in_range<size_t>(-1));
CHECK(bit_cast<unsigned>(1.F) == 0x3f800000 && bit_ceil(5U) == 8 && bit_width(255U) == 8 &&
      popcount(~0UL) == 64);
CHECK(countl_zero(uint8_t(1)) == 7 && countr_zero(uint16_t(0)) == 16 &&
      rotl(uint8_t(0x81), 1) == 3 && rotr(1U, -1) == 2);
CHECK(numbers::pi == M_PI && numbers::sqrt2_v<float> == float(M_SQRT2) &&
      endian::native == endian::little);
CHECK(signed_integral<int> && !integral<float> && same_as<remove_cvref_t<const int&>, int>);
CHECK(sizeof(span<int>) == 16 && sizeof(span<int, 2>) == 8 && span(kSorted).extent == 4);
CHECK(span(kSorted).subspan<1>().extent == 3 && span<const int>(kSorted).last(1)[0] == 5);
CHECK(!is_constructible_v<span<int>, const array<int, 1>&> && __cpp_lib_span == 202002L);

struct Version {
  int number;
  float fraction;
  auto operator<=>(const Version&) const = default;
};
CHECK(Version{1, 2} < Version{1, 3});
CHECK((1 <=> 2) == strong_ordering::less && (2. <=> 1.) >= 0);

constexpr int swapped() {
  int a = 1, b = 2, c = 0;
  auto x = tie(a), y = tie(b);
  swap(x, y);
  tie(c, ignore) = pair{3, 4};
  return a * 100 + b * 10 + c;
}
CHECK(swapped() == 213);

constexpr int rearranged() {
  array<int, 4> x{}, y{};
  iota(x.begin(), x.end(), 1);
  reverse(x.begin(), x.end());
  transform(x.begin(), x.end(), y.begin(), negate<>());
  fill_n(x.begin(), 2, 0);
  swap(x, y);
  optional<int> first;
  first = x[0];
  first.emplace(*first * 10);
  return *first + y[2];
}
CHECK(rearranged() == -38);

CHECK(is_nothrow_copy_assignable_v<pair<int, int>> && !is_copy_assignable_v<pair<const int, int>> &&
      !is_trivially_copyable_v<pair<const int, int>>);
CHECK(complex<int>(70, 30) / complex<int>(2, 3) == complex<int>(17, -11));

struct Count {
  constexpr Count(int) {}
};
struct Aggregate {
  int n;
};
template <class T, class U>
concept Braces = requires(U value) {
  T{value};
};
CHECK(Braces<Count, long> && !Braces<Aggregate, long> && Braces<Aggregate, short>);

__global__ void library(span<float> x, unsigned* n, const Version* versions) {
  x[0] = lerp(x[1], x[2], x[3]);
  x[4] = *max_element(x.begin() + 5, x.begin() + 8);
  n[0] = bit_floor(n[1]) + rotl(n[2], 3) + midpoint(n[3], n[4]);
  n[5] = versions[0] <= versions[1];
}
