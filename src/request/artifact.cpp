#include "request/artifact.hpp"

namespace cukiln::compile {

bool Param::points_at_const() const {
  if (kind != Kind::pointer || !type.starts_with("const ")) return false;
  // A `*` that is part of a template argument comes before the last `>`.
  const std::size_t closer = type.rfind('>');
  return type.find_first_of("*&", closer == std::string::npos ? 0 : closer) ==
         type.find_last_of("*&");
}

Type declared_type_of(const Param& param) {
  if (param.layout) return *param.layout;
  if (param.kind == Param::Kind::number) return number_type(param.scalar);
  if (param.kind == Param::Kind::word) return {};
  Type named = param.type.starts_with('.') ? Type() : type_named(param.type);
  if (param.kind != Param::Kind::pointer || named.kind == Type::Kind::pointer) return named;
  return pointer_type(number_type(param.scalar));
}

}  // namespace cukiln::compile
