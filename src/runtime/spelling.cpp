#include "runtime/spelling.hpp"

#include <cmath>
#include <cukiln/error.hpp>
#include <utility>

#include "request/names.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

// No source can spell an unnamed namespace, and none has to.
std::string literal(std::string_view text) {
  std::string plain(text);
  for (const char* unnamed : {"{anonymous}::", "(anonymous namespace)::", "<unnamed>::"}) {
    plain = replaced(plain, unnamed, "");
  }
  return plain;
}

std::string literal(std::int64_t value) {
  return value == INT64_MIN ? "(-9223372036854775807 - 1)" : formatted("{}", value);
}

std::string literal(std::uint64_t value) {
  return formatted("{}{}", value, value > INT64_MAX ? "ull" : "");
}

// The shortest text that reads back as the same value, in any locale.
template <std::floating_point T>
std::string literal(T value) {
  if (!std::isfinite(value)) {
    throw ArgumentError(formatted("{} can't be a template argument", value));
  }
  std::string text = formatted("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return std::is_same_v<T, float> ? text + "f" : text;
}

// GCC and Clang name the integer types differently, and a pack must serve both.
std::string typed_integer(const TemplateValue& value, std::string_view type, std::string digits) {
  const bool is_unsigned = contains(type, "unsigned");
  const auto* number = std::get_if<std::int64_t>(&value);
  // The least value is no literal: the literal after its minus would have a wider type.
  const bool is_least = number != nullptr && *number == (type == "int" ? INT32_MIN : INT64_MIN);
  std::string name(type);
  if (contains(type, "short")) name = is_unsigned ? "unsigned short" : "short";
  if (contains(type, "long")) name = contains(type, "long long") ? "long long" : "long";
  if (is_least || !(name.ends_with("int") || name.ends_with("long")))
    return formatted("({}){}", name, digits);
  if (digits.ends_with("ull")) digits.resize(digits.size() - 3);
  return formatted("{}{}{}", digits, is_unsigned ? "u" : "",
                   name == "long long" ? "ll"
                   : name == "long"    ? "l"
                                       : "");
}

// Empty for an enum with no name, whose enumerators serve as integers.
std::string enum_name(std::string_view type) {
  std::string name = literal(type);
  if (contains(name, "<unnamed") || contains(name, "(unnamed") || contains(name, "(anonymous"))
    return {};
  // GCC writes the function that it is local to.
  for (const std::string_view end : {")::", " const::", ")>::"}) {
    if (const auto at = name.rfind(end); at != std::string::npos) name.erase(0, at + end.size());
  }
  return name;
}

}  // namespace

KernelNames Spelling::names_of(std::string_view name, std::span<const TemplateArgument> args) {
  if (args.empty()) return {compile::canonical_name(name), {}};
  std::vector<std::string> plain;
  std::vector<std::string> typed;
  for (const TemplateArgument& argument : args) {
    std::string text = std::visit([](auto held) { return literal(held); }, argument.value_);
    const ValueType* type = argument.type_;
    if (type != nullptr && type->is_enum) {
      if (const auto cast = enum_name(type->name); !cast.empty())
        text = formatted("({}){}", cast, text);
    }
    const bool is_integer = type != nullptr && !type->is_enum;
    typed.push_back(is_integer ? typed_integer(argument.value_, type->name, text) : text);
    plain.push_back(std::move(text));
  }
  const auto full = [&](const auto& words) {
    return compile::canonical_name(formatted("{}<{}>", name, joined(words)));
  };
  return {full(plain), typed == plain ? "" : full(typed)};
}

void LookupKey::spill(std::uint64_t word) {
  if (large_.empty()) large_.assign(small_.begin(), small_.end());
  large_.push_back(word);
}

}  // namespace cukiln::detail
