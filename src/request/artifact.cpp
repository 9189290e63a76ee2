#include "request/artifact.hpp"

namespace cukiln::compile {

Type declared_type_of(const Param& param) {
  if (param.layout) return *param.layout;
  if (param.kind == Param::Kind::number) return number_type(param.scalar);
  if (param.kind == Param::Kind::word) return {};
  Type named = param.type.starts_with('.') ? Type() : type_named(param.type);
  if (param.kind != Param::Kind::pointer || named.kind == Type::Kind::pointer) return named;
  return pointer_type(number_type(param.scalar));
}

}  // namespace cukiln::compile
