#include "worker/describe/variant_check.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "request/variant.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {
namespace {

// The rest of a sentence about the parameter. Nothing if it holds the value.
std::optional<std::string> why_it_cannot_hold(const Param& param, const Variant::Value& value) {
  const bool is_bits = value.notation == Variant::Notation::hexadecimal;
  const auto as_signed = static_cast<std::int64_t>(value.bits);
  const bool is_negative = value.notation == Variant::Notation::signed_decimal && as_signed < 0;
  const std::string text = is_bits       ? formatted("{:#x}", value.bits)
                           : is_negative ? std::to_string(as_signed)
                                         : std::to_string(value.bits);
  if (is_floating(param.scalar) && !is_bits && value.bits != 0) {
    const double real =
        is_negative ? static_cast<double>(as_signed) : static_cast<double>(value.bits);
    return formatted("whose constant is written as its bits in hexadecimal; for {}, write {}={:#x}",
                     text, value.param, encode_real(real, param.scalar));
  }
  const auto width =
      static_cast<std::uint64_t>(std::bit_width(is_negative ? ~value.bits : value.bits));
  const bool fits_signed = width < 8 * param.size;
  const bool fits_unsigned = !is_negative && width <= 8 * param.size;
  bool fits = fits_unsigned;
  if (param.scalar == Scalar::boolean) {
    fits = value.bits <= 1;
  } else if (param.kind == Param::Kind::integer || param.layout) {
    fits = fits_signed || fits_unsigned;  // An enum with no layout is named by its unsigned value.
  } else if (is_signed_integer(param.scalar) && !is_bits) {
    fits = fits_signed;
  }
  if (fits) return std::nullopt;
  return formatted("which can't hold {}", text);
}

}  // namespace

void check_variant_values(const CompiledKernel& kernel) {
  for (const std::string& name : kernel.names) {
    if (!is_variant(name)) continue;
    const Variant variant = Variant::parse(name);
    for (const Variant::Value& value : variant.values) {
      const auto param = std::ranges::find(kernel.params, value.param, &Param::name);
      // The library refuses any other kind of parameter, and lists those that would do.
      if (param == kernel.params.end() ||
          (param->kind != Param::Kind::number && param->kind != Param::Kind::integer)) {
        continue;
      }
      if (const auto why = why_it_cannot_hold(*param, value)) {
        throw Rejection{formatted("error: parameter '{}' of {} is '{}', {}", param->name,
                                  variant.kernel, param->type, *why),
                        {name}};
      }
    }
  }
}

}  // namespace cukiln::compile
