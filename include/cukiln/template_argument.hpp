#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace cukiln {

namespace detail {

struct Access;
struct Spelling;

using TemplateValue = std::variant<std::string_view, std::int64_t, std::uint64_t, float, double>;

template <class T>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;  // "... [with T = int]" from GCC, "... [T = int]" from Clang
}

template <class T>
constexpr std::string_view name_of() {
  std::string_view text = signature_with<T>();
  text.remove_prefix(text.find("T = ") + 4);
  text.remove_suffix(1);
  return text;
}

/// The type of an integer or an enum, as a cast to it is spelled.
struct ValueType {
  std::string_view name;
  bool is_enum = false;
};

template <class T>
inline constexpr ValueType kValueType{name_of<T>(), std::is_enum_v<T>};

}  // namespace detail

/// One template argument: `type<T>`, an integer, a bool, an enum, a floating-point value, or C++
/// text. A value keeps its type for a `template <auto>`. The kernel's source must know an enum by
/// the same name. Like `std::string_view`, it does not own text.
class TemplateArgument {
 public:
  template <std::integral T>
  constexpr TemplateArgument(T value)
      : value_(widened(value)), type_(std::is_same_v<T, bool> ? nullptr : &detail::kValueType<T>) {}
  template <class T>
  requires std::is_enum_v<T>
  constexpr TemplateArgument(T value)
      : value_(widened(+static_cast<std::underlying_type_t<T>>(value))),
        type_(&detail::kValueType<T>) {}
  constexpr TemplateArgument(float value) : value_(value) {}
  constexpr TemplateArgument(double value) : value_(value) {}
  constexpr TemplateArgument(std::string_view text) : value_(text) {}
  constexpr TemplateArgument(const char* text) : value_(std::string_view(text)) {}
  TemplateArgument(const std::string& text) : value_(std::string_view(text)) {}

 private:
  friend struct detail::Access;
  friend struct detail::Spelling;

  template <class T>
  static constexpr auto widened(T value) {
    if constexpr (std::is_same_v<T, bool>) {
      return std::string_view(value ? "true" : "false");
    } else if constexpr (std::is_signed_v<T>) {
      return std::int64_t{value};
    } else {
      return std::uint64_t{value};
    }
  }

  detail::TemplateValue value_;
  const detail::ValueType* type_ = nullptr;
};

/// A type as a template argument. The kernel's source must know it by the same name.
template <class T>
inline constexpr TemplateArgument type{detail::name_of<T>()};

}  // namespace cukiln
