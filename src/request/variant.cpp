#include "request/variant.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::optional<Variant::Value> parse_variant_value(std::string_view param, std::string_view text) {
  using Notation = Variant::Notation;
  const bool is_negative = text.starts_with('-');
  const bool is_hex = text.starts_with("0x");
  if (is_negative) text.remove_prefix(1);
  const auto bits = is_hex ? parse_unsigned(text.substr(2), 16) : parse_unsigned(text);
  if (!bits || param.empty() || !std::ranges::all_of(param, is_word_char)) return std::nullopt;
  if (is_negative && *bits > std::uint64_t{1} << 63) return std::nullopt;
  if (is_negative) return Variant::Value{std::string(param), 0 - *bits, Notation::signed_decimal};
  return Variant::Value{std::string(param), *bits,
                        is_hex ? Notation::hexadecimal : Notation::decimal};
}

std::optional<std::array<std::uint64_t, 3>> parse_variant_block(std::string_view text) {
  const auto parts = split(text, 'x');
  std::array<std::uint64_t, 3> sides{};
  if (parts.size() != sides.size()) return std::nullopt;
  for (std::size_t at = 0; at < sides.size(); ++at) {
    sides.at(at) = parse_unsigned(parts[at]).value_or(0);
    if (sides.at(at) == 0 || sides.at(at) > 1024) return std::nullopt;
  }
  return sides;
}

// False if `item` is malformed, or repeats another.
bool add_variant_item(Variant& variant, std::string_view item) {
  const auto sides = split(item, '=');
  if (sides.size() != 2) return false;
  const std::string_view param = trimmed(sides[0]);
  const std::string_view text = trimmed(sides[1]);
  if (param == kBlockName && !variant.block) {
    variant.block = parse_variant_block(text);
    if (variant.block) return true;
  }
  const auto value = parse_variant_value(param, text);
  if (!value || std::ranges::count(variant.values, param, &Variant::Value::param) > 0) return false;
  variant.values.push_back(*value);
  return true;
}

}  // namespace

Variant Variant::parse(std::string_view name) {
  Variant variant{std::string(generic_name(name))};
  const std::string_view list = name.substr(variant.kernel.size());
  bool is_valid = list.size() > 2 && !variant.kernel.empty() && !is_variant(variant.kernel);
  if (is_valid) {
    for (const std::string_view item : split(list.substr(1, list.size() - 2), ',')) {
      is_valid = is_valid && add_variant_item(variant, item);
    }
  }
  if (is_valid) return variant;
  throw ArgumentError(
      formatted("'{}' is not a kernel's name; constants are written as in blur[radius=3, "
                "gain=0x3f800000, {}=256x1x1], where a floating-point value is its bits",
                name, kBlockName));
}

std::string Variant::name() const {
  std::vector<std::string> items;
  items.reserve(values.size() + 1);
  for (const Value& value : values) {
    if (value.notation == Notation::hexadecimal) {
      items.push_back(formatted("{}={:#x}", value.param, value.bits));
    } else if (value.notation == Notation::signed_decimal) {
      items.push_back(formatted("{}={}", value.param, static_cast<std::int64_t>(value.bits)));
    } else {
      items.push_back(formatted("{}={}", value.param, value.bits));
    }
  }
  if (block) {
    const auto [x, y, z] = *block;
    items.push_back(formatted("{}={}x{}x{}", kBlockName, x, y, z));
  }
  return formatted("{}[{}]", kernel, joined(items));
}

}  // namespace cukiln::compile
