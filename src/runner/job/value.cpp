#include "runner/job/value.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <cukiln/error.hpp>
#include <utility>
#include <vector>

#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::runner {
namespace {

static_assert(std::endian::native == std::endian::little, "as the GPU is");

// A job may use these besides NumPy's names, those of <cstdint>, and the compiler's own spellings.
constexpr std::pair<std::string_view, Scalar> kTypeAliases[] = {
    {"char", Scalar::int8},     {"unsigned", Scalar::uint32}, {"ptrdiff_t", Scalar::int64},
    {"size_t", Scalar::uint64}, {"half", Scalar::float16},    {"nv_bfloat16", Scalar::bfloat16},
};

std::uint64_t mask_of(Scalar dtype) { return ~std::uint64_t{0} >> (64 - 8 * scalar_size(dtype)); }

}  // namespace

Scalar parse_dtype(std::string_view name) {
  std::string_view bare = trimmed(name);
  if (const Scalar dtype = scalar_of_type(bare); dtype != Scalar::other) return dtype;
  if (bare.starts_with("cuda::")) bare.remove_prefix(6);
  if (bare.starts_with("std::")) bare.remove_prefix(5);
  if (bare.ends_with("short int") || bare.ends_with("long int")) bare.remove_suffix(4);
  for (const auto& [spelling, dtype] : kTypeAliases) {
    if (bare == spelling) return dtype;
  }
  if (const Scalar dtype = scalar_of_type(bare); dtype != Scalar::other) return dtype;
  std::vector<std::string> known;
  for (auto n = static_cast<int>(Scalar::boolean); n <= static_cast<int>(kLastScalar); ++n) {
    known.emplace_back(scalar_name(static_cast<Scalar>(n)));
    if (bare == known.back() || bare == known.back() + "_t") return static_cast<Scalar>(n);
  }
  throw ArgumentError(
      formatted("unknown dtype {}; use {}, or C's name for one", in_quotes(name), joined(known)));
}

std::uint64_t encode_number(const Number& number, Scalar dtype) {
  if (const Scalar part = part_of(dtype); is_floating(part)) {
    const double real = as_real(number);
    const auto bits = encode_real(real, part);
    const double held = decode_real(bits, part);
    if (std::isfinite(real) == std::isfinite(held) && std::isnan(real) == std::isnan(held))
      return bits;
  } else if (const auto whole = as_whole(number)) {
    const auto bits = std::visit([](auto n) { return static_cast<std::uint64_t>(n); }, *whole) &
                      (dtype == Scalar::boolean ? 1 : mask_of(dtype));
    if (decode_number(bits, dtype) == *whole) return bits;
  }
  throw ArgumentError(formatted("{} cannot hold {}", scalar_name(dtype), spelled(number)));
}

Number decode_number(std::uint64_t bits, Scalar dtype) {
  if (is_floating(part_of(dtype))) return decode_real(bits, part_of(dtype));
  const bool negative = is_signed_integer(dtype) && bits > mask_of(dtype) / 2;
  return negative ? Number(static_cast<std::int64_t>(bits | ~mask_of(dtype))) : integer(bits);
}

void append_element(std::string& bytes, const Element& element, Scalar dtype) {
  const auto append = [&](const Number& number) {
    const auto bits = encode_number(number, dtype);
    bytes.append(reinterpret_cast<const char*>(&bits), scalar_size(part_of(dtype)));
  };
  append(element.real);
  if (is_complex(dtype)) append(element.imaginary);
}

Element element_from(std::string_view bytes, Scalar dtype) {
  const std::size_t size = scalar_size(part_of(dtype));
  const auto number_at = [&](std::size_t offset) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], size);
    return decode_number(bits, dtype);
  };
  return {number_at(0), is_complex(dtype) ? number_at(size) : Number()};
}

}  // namespace cukiln::runner
