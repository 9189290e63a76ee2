#include "request/artifact.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// `const Box*` of `const Box<int*, (2 > 1)>*`.
std::string without_angle_brackets(std::string_view type) {
  std::string text;
  int angles = 0;
  int parentheses = 0;  // within them
  for (const char c : type) {
    if (c == '<' && parentheses == 0) ++angles;
    if (angles == 0) {
      text += c;
    } else if (c == '(' || c == ')') {
      parentheses += c == '(' ? 1 : -1;
    } else if (c == '>' && parentheses == 0) {
      --angles;
    }
  }
  return text;
}

}  // namespace

// The spellings are `const float*`, `float const volatile*` and `float const (*) [4]`.
bool Param::points_at_const() const {
  const std::string text = without_angle_brackets(type);
  const std::size_t sign = text.find_first_of("*&");
  if (kind != Kind::pointer || sign == std::string::npos || contains(text, ")(") ||
      text.find_first_of("*&", text.ends_with("&&") ? sign + 2 : sign + 1) != std::string::npos) {
    return false;
  }
  return std::ranges::count(split(std::string_view(text).substr(0, sign), ' '), "const") > 0;
}

Type declared_type_of(const Param& param) {
  if (param.layout) return *param.layout;
  if (param.kind == Param::Kind::number) return number_type(param.scalar);
  if (param.kind == Param::Kind::word) return {};
  Type named = param.type.starts_with('.') ? Type() : type_named(param.type);
  if (param.kind != Param::Kind::pointer || named.kind == Type::Kind::pointer) return named;
  return pointer_type(number_type(param.scalar));
}

Type declared_type_of(const Variable& variable) {
  return variable.layout ? *variable.layout : type_named(variable.type);
}

}  // namespace cukiln::compile
