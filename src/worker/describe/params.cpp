#include "worker/describe/params.hpp"

#include <string_view>
#include <utility>

#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::compile {
namespace {

using Kind = Param::Kind;

Scalar scalar_named(std::string_view type) {
  if (type.starts_with("const ")) type.remove_prefix(6);
  for (const std::string_view qualifier : {" restrict", " volatile", " const"}) {
    if (type.ends_with(qualifier)) type.remove_suffix(qualifier.size());
  }
  if (type.ends_with('*')) return Scalar::uint64;  // an address
  const Scalar scalar = scalar_of_type(type);
  return is_complex(scalar) ? Scalar::other : scalar;
}

// libcu++'s inline namespace, as in `cuda::std::__4::complex`, is in no name that a user writes.
std::string without_abi_namespace(std::string type) {
  constexpr std::string_view kLibrary = "cuda::std::";
  for (std::size_t at = 0; (at = type.find(kLibrary, at)) != std::string::npos;) {
    at += kLibrary.size();
    const std::size_t end = type.find_first_not_of("_0123456789", at);
    if (end > at && end != std::string::npos && type.compare(end, 2, "::") == 0)
      type.erase(at, end + 2 - at);
  }
  return type;
}

// `Scalar::other` for any other type.
Scalar complex_scalar_of(const Type& type) {
  if (type.kind != Type::Kind::vector || type.count != 1) return Scalar::other;
  if (type.name == "complex<float>") return Scalar::complex64;
  return type.name == "complex<double>" ? Scalar::complex128 : Scalar::other;
}

Param from_ptx(const ptx::Declaration& declared) {
  Param param{{}, std::string(declared.type), declared.size, Kind::integer, Scalar::other};
  if (declared.is_array || declared.size > 8) {
    param.type = formatted("{} bytes", declared.size);
    param.kind = Kind::record;
  } else if (declared.is_pointer) {
    param.type += " .ptr";
    param.kind = Kind::pointer;
  } else if (const Scalar scalar = type_named(declared.type).scalar; is_floating(scalar)) {
    param.kind = Kind::number;
    param.scalar = scalar;
  } else if (declared.size == 8) {
    param.kind = Kind::word;
  }
  return param;
}

Param from_cxx(const ptx::Declaration& declared, const std::string& type) {
  Param param{{}, without_abi_namespace(type), declared.size, Kind::number, scalar_named(type)};
  if (type.ends_with('*') || type.ends_with('&')) {
    param.kind = Kind::pointer;
    param.scalar = scalar_named(std::string_view(type).substr(0, type.size() - 1));
  } else if (param.scalar == Scalar::other && (declared.is_array || declared.size > 8)) {
    param.kind = Kind::record;
  } else if (contains(type, "(*") || contains(type, "(&)") || type == "decltype(nullptr)") {
    param.kind = Kind::pointer;
    param.scalar = Scalar::other;
  } else if (param.scalar == Scalar::other) {
    param.kind = Kind::integer;
  }
  return param;
}

// An enum is checked as its underlying type. Where the name says all, the layout is left out.
void add_layout(Param& param, Type layout) {
  const Type* target = &layout;
  while (target->kind == Type::Kind::pointer) target = &target->parts.at(0);
  const bool is_named = type_named(param.type).kind == Type::Kind::number ||
                        (param.scalar != Scalar::other && param.scalar == target->scalar);
  if (target->kind == Type::Kind::unchecked || is_named) return;
  if (param.kind == Kind::integer && layout.kind == Type::Kind::number) {
    param.kind = Kind::number;
    param.scalar = layout.scalar;
  } else if (param.scalar == Scalar::other) {
    param.scalar = complex_scalar_of(layout.kind == Type::Kind::pointer ? layout.parts[0] : layout);
  }
  param.layout = std::move(layout);
}

}  // namespace

void add_layouts(std::vector<Param>& params, const std::vector<Type>& layouts) {
  if (layouts.size() != params.size()) return;
  for (std::size_t at = 0; at < params.size(); ++at) add_layout(params[at], layouts[at]);
}

std::vector<Param> params_of(const ptx::Entry& entry,
                             const std::optional<std::vector<std::string>>& cxx_types) {
  const bool is_typed = cxx_types && cxx_types->size() == entry.params.size();
  std::vector<Param> params;
  for (const auto& declared : entry.params) {
    params.push_back(is_typed ? from_cxx(declared, (*cxx_types)[params.size()])
                              : from_ptx(declared));
  }
  return params;
}

}  // namespace cukiln::compile
