#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/layout.hpp>
#include <string_view>

namespace cukiln {

/// NumPy's name, as in `float32`.
std::string_view scalar_name(Scalar scalar);
/// 0 for `Scalar::other`.
std::size_t scalar_size(Scalar scalar);

constexpr Scalar kLastScalar = Scalar::complex128;

/// A real floating-point type: not a complex one.
constexpr bool is_floating(Scalar scalar) {
  return scalar >= Scalar::float16 && scalar <= Scalar::float8_e5m2;
}
constexpr bool is_complex(Scalar scalar) { return scalar >= Scalar::complex64; }
/// The type of a complex number's two parts. Any other scalar is its own part.
constexpr Scalar part_of(Scalar scalar) {
  if (!is_complex(scalar)) return scalar;
  return scalar == Scalar::complex64 ? Scalar::float32 : Scalar::float64;
}
constexpr bool is_signed_integer(Scalar scalar) {
  return scalar >= Scalar::int8 && scalar <= Scalar::int64;
}

/// The bits of `value` in a floating-point `scalar`, rounded to nearest, ties to even.
/// What is too large becomes infinity, or NaN in `float8_e4m3fn`, which has no infinity.
std::uint64_t encode_real(double value, Scalar scalar);
double decode_real(std::uint64_t bits, Scalar scalar);

}  // namespace cukiln
