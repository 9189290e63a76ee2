#include "runner/job/value.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <cukiln/error.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

static_assert(std::endian::native == std::endian::little, "as the GPU is");

// Each dtype has NumPy's name, and most have the name of <cstdint>, besides these.
constexpr std::pair<std::string_view, Scalar> kCTypes[] = {
    {"char", Scalar::int8},
    {"signed char", Scalar::int8},
    {"unsigned char", Scalar::uint8},
    {"short", Scalar::int16},
    {"unsigned short", Scalar::uint16},
    {"int", Scalar::int32},
    {"unsigned", Scalar::uint32},
    {"unsigned int", Scalar::uint32},
    {"long", Scalar::int64},
    {"long long", Scalar::int64},
    {"ptrdiff_t", Scalar::int64},
    {"unsigned long", Scalar::uint64},
    {"unsigned long long", Scalar::uint64},
    {"size_t", Scalar::uint64},
    {"half", Scalar::float16},
    {"__half", Scalar::float16},
    {"nv_bfloat16", Scalar::bfloat16},
    {"__nv_bfloat16", Scalar::bfloat16},
    {"float", Scalar::float32},
    {"double", Scalar::float64},
};

std::optional<Number> whole_of(long double real) {
  if (real != std::trunc(real) || real < -0x1p63L || real >= 0x1p64L) return std::nullopt;
  return real < 0 ? Number(static_cast<std::int64_t>(real))
                  : integer(static_cast<std::uint64_t>(real));
}

std::uint64_t mask_of(Scalar dtype) { return ~std::uint64_t{0} >> (64 - 8 * scalar_size(dtype)); }

}  // namespace

Number integer(std::uint64_t value) {
  if (std::in_range<std::int64_t>(value)) return static_cast<std::int64_t>(value);
  return value;
}

double as_real(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::optional<Number> as_whole(const Number& number) {
  const auto* real = std::get_if<double>(&number);
  return real != nullptr ? whole_of(*real) : number;
}

std::optional<Number> parse_real(std::string_view text) {
  const char* end = text.data() + text.size();
  double real = 0;
  const auto result = std::from_chars(text.data(), end, real);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  if (std::abs(real) < 0x1p53) return real;
  long double exact = 0;
  std::from_chars(text.data(), end, exact);
  return exact == real ? real : whole_of(exact).value_or(real);
}

std::string spelled(const Number& number) {
  auto text = std::visit([](auto value) { return formatted("{}", value); }, number);
  const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(number) && looks_whole ? text + ".0" : text;
}

Scalar parse_dtype(std::string_view name) {
  std::string_view bare = trimmed(name);
  if (bare.starts_with("cuda::")) bare.remove_prefix(6);
  if (bare.starts_with("std::")) bare.remove_prefix(5);
  if (bare.ends_with("short int") || bare.ends_with("long int")) bare.remove_suffix(4);
  for (const auto& [spelling, dtype] : kCTypes) {
    if (bare == spelling) return dtype;
  }
  std::vector<std::string> known;
  for (auto n = static_cast<int>(Scalar::boolean); n <= static_cast<int>(Scalar::float64); ++n) {
    known.emplace_back(scalar_name(static_cast<Scalar>(n)));
    if (bare == known.back() || bare == known.back() + "_t") return static_cast<Scalar>(n);
  }
  throw ArgumentError(
      formatted("unknown dtype {}; use {}, or C's name for one", in_quotes(name), joined(known)));
}

std::uint64_t encode_element(const Number& number, Scalar dtype) {
  if (is_floating(dtype)) {
    const double real = as_real(number);
    const auto bits = encode_real(real, dtype);
    if (std::isfinite(real) == std::isfinite(decode_real(bits, dtype))) return bits;
  } else if (const auto whole = as_whole(number)) {
    const auto bits = std::visit([](auto n) { return static_cast<std::uint64_t>(n); }, *whole) &
                      (dtype == Scalar::boolean ? 1 : mask_of(dtype));
    if (decode_element(bits, dtype) == *whole) return bits;
  }
  throw ArgumentError(formatted("{} cannot hold {}", scalar_name(dtype), spelled(number)));
}

Number decode_element(std::uint64_t bits, Scalar dtype) {
  if (is_floating(dtype)) return decode_real(bits, dtype);
  const bool negative = is_signed_integer(dtype) && bits > mask_of(dtype) / 2;
  return negative ? Number(static_cast<std::int64_t>(bits | ~mask_of(dtype))) : integer(bits);
}

void append_element(std::string& bytes, const Number& number, Scalar dtype) {
  const auto bits = encode_element(number, dtype);
  bytes.append(reinterpret_cast<const char*>(&bits), scalar_size(dtype));
}

}  // namespace cukiln::runner
