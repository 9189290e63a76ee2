#include "support/scalar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cukiln {
namespace {

struct Facts {
  std::string_view name;
  std::size_t size;
};

constexpr std::array<Facts, 18> kFacts{{
    {"other", 0},
    {"bool", 1},
    {"int8", 1},
    {"int16", 2},
    {"int32", 4},
    {"int64", 8},
    {"uint8", 1},
    {"uint16", 2},
    {"uint32", 4},
    {"uint64", 8},
    {"float16", 2},
    {"bfloat16", 2},
    {"float32", 4},
    {"float64", 8},
    {"float8_e4m3fn", 1},
    {"float8_e5m2", 1},
    {"complex64", 8},
    {"complex128", 16},
}};

// A floating-point format of 8 or 16 bits.
struct SmallFormat {
  int fraction_bits;
  int min_exponent;
  std::uint64_t sign;
  /// The lowest bits that are no finite number: infinity, or NaN if the format has no infinity.
  std::uint64_t overflow;

  std::uint64_t nan() const { return sign - 1; }
};

SmallFormat format_of(Scalar scalar) {
  if (scalar == Scalar::float8_e4m3fn) return {3, -6, 0x80, 0x7F};
  if (scalar == Scalar::float8_e5m2) return {2, -14, 0x80, 0x7C};
  if (scalar == Scalar::float16) return {10, -14, 0x8000, 0x7C00};
  return {7, -126, 0x8000, 0x7F80};
}

std::uint64_t encode_small(double value, SmallFormat format) {
  const std::uint64_t sign = std::signbit(value) ? format.sign : 0;
  if (std::isnan(value)) return sign | format.nan();
  if (std::isinf(value)) return sign | format.overflow;
  const int exponent = std::max(std::ilogb(value), format.min_exponent);
  // The leading one, and any carry from rounding, add to the exponent field.
  const double units = std::nearbyint(std::ldexp(std::abs(value), format.fraction_bits - exponent));
  const auto field = static_cast<std::uint64_t>(exponent - format.min_exponent);
  return sign | std::min((field << format.fraction_bits) + static_cast<std::uint64_t>(units),
                         format.overflow);
}

double decode_small(std::uint64_t bits, SmallFormat format) {
  const double sign = (bits & format.sign) != 0 ? -1 : 1;
  bits &= format.sign - 1;
  if (bits > format.overflow || bits == format.nan()) return std::nan("");
  if (bits == format.overflow) return sign * HUGE_VAL;
  const auto field = std::max<std::uint64_t>(bits >> format.fraction_bits, 1) - 1;
  const auto units = static_cast<double>(bits - (field << format.fraction_bits));
  return sign *
         std::ldexp(units, static_cast<int>(field) + format.min_exponent - format.fraction_bits);
}

}  // namespace

std::string_view scalar_name(Scalar scalar) {
  return kFacts.at(static_cast<std::size_t>(scalar)).name;
}

std::size_t scalar_size(Scalar scalar) { return kFacts.at(static_cast<std::size_t>(scalar)).size; }

std::uint64_t encode_real(double value, Scalar scalar) {
  if (scalar == Scalar::float64) return std::bit_cast<std::uint64_t>(value);
  if (scalar == Scalar::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return encode_small(value, format_of(scalar));
}

double decode_real(std::uint64_t bits, Scalar scalar) {
  if (scalar == Scalar::float64) return std::bit_cast<double>(bits);
  if (scalar == Scalar::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return decode_small(bits, format_of(scalar));
}

}  // namespace cukiln
