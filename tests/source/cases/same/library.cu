#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "../value.cuh"

__device__ int width(long) { return 1; }
__device__ int width(long long) { return 2; }
VALUE(long_integers, width(int64_t(0)) + 10 * width(std::int64_t(0)) + 100 * width(intptr_t(0)))
VALUE(fast_integers, sizeof(int_fast16_t) + 10 * sizeof(std::uint_fast32_t) + 100 * sizeof(uint))

VALUE(integer_limits, INT_FAST32_MAX / 4 + width(INT64_MAX))

VALUE(promotions, sizeof(std::pow(2.f, 2)) + 10 * sizeof(std::sqrt(2)) +
                      100 * sizeof(std::fmax(1.f, 2.0)) + 1000 * sizeof(std::sin(1.f)))
VALUE(global_promotions, sizeof(pow(2.f, 2)) + 10 * sizeof(sqrt(2)) + 100 * sizeof(fabs(1)) +
                             1000 * sizeof(pow(2, 2)) + 10000 * sizeof(pow(2.f, 2.0)))
CODE(square, float, pow(x, 2) + ::pow(y, 3))
VALUE(test_type, sizeof(std::isnan(1.f)))
CODE(signs, double, signbit(x) + 2 * signbit(float(y)))
VALUE(scaled, std::ldexp(3, 2) + sizeof(std::max_align_t) + sizeof(double_t))
CODE(root, float, std::sqrt(x) + std::fma(x, y, x) + std::floor(y))
CODE(magnitude, float, std::abs(x) + abs(y))
CODE(integer_magnitude, long, std::abs(x) + std::labs(y))
CODE(tests, float, std::isnan(x) + std::isinf(y) + std::isfinite(x) + std::signbit(y))
CODE(smaller, float, std::min(x, y) * std::max(x, y))
CODE(smaller_of_cuda, float, min(x, y) * max(x, y))
CODE(clamped, int, std::clamp(x, 0, y))
CODE(largest, int, std::max({x, y, 3}))

template <class T>
__device__ double limits() {
  using L = std::numeric_limits<T>;
  return double(L::max()) / 3 + double(L::lowest()) / 5 + L::digits + 100 * L::digits10 +
         L::is_signed;
}
VALUE(small_limits, limits<bool>() + limits<char>() + limits<unsigned char>() + limits<short>())
VALUE(int_limits, limits<int>() + limits<unsigned>())
VALUE(long_limits, limits<long>() + limits<unsigned long long>())
VALUE(float_limits, limits<float>())
VALUE(double_limits, limits<double>())
VALUE(tiny, std::numeric_limits<float>::min() + std::numeric_limits<float>::denorm_min())
VALUE(epsilon, std::numeric_limits<float>::epsilon() + std::numeric_limits<double>::epsilon())
VALUE(infinite, std::numeric_limits<double>::infinity())
VALUE(not_a_number, std::numeric_limits<double>::quiet_NaN())

struct Fixed {
  int bits;
};
namespace std {
template <>
struct is_floating_point<Fixed> : true_type {};
template <>
struct numeric_limits<Fixed> {
  static constexpr int digits = 17;
};
}  // namespace std
VALUE(specialized, std::is_floating_point_v<Fixed> + std::numeric_limits<Fixed>::digits)

enum class Small : char {};
VALUE(traits, std::is_same_v<std::make_unsigned_t<int64_t>, uint64_t> +
                  2 * std::is_same<std::decay_t<const int&>, int>::value +
                  4 * std::is_trivially_copyable<Fixed>::value +
                  8 * sizeof(std::underlying_type_t<Small>) +
                  16 * sizeof(std::common_type_t<int, double>))

struct Layout {
  char a;
  std::complex<float> z;
  char b;
  std::pair<char, double> p;
  std::array<short, 3> s;
};
VALUE(layout, sizeof(Layout) + 100 * alignof(std::complex<double>))
CODE(parts, float, std::complex<float>(x, y).imag())

template <std::size_t... I>
__device__ int sum(std::index_sequence<I...>) {
  return (I + ...);
}
VALUE(sequence, sum(std::make_index_sequence<5>()))
CODE(element, int, std::array<int, 2>{x, y}[1] + std::get<0>(std::array<int, 2>{x, y}))
__device__ int unpacked(int x, int y) {
  const auto [u, v] = make_int2(x, y);
  const auto [a, b] = std::make_tuple(u, v);
  const auto [c, d] = std::make_pair(x, std::move(y));
  return a * b - c / d;
}
VALUE(tuple_traits, std::tuple_size<std::array<int, 3>>::value)
CODE(bindings, int, unpacked(x, y))
__device__ int bits_of(float x) {
  int bits;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}
CODE(bits, float, bits_of(x))
CODE(high_half, uint64_t, uint64_t((unsigned __int128)x* y >> 64))

int main() {}
