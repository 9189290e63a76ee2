#include "worker/describe/params.hpp"

#include <string_view>
#include <utility>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

using Kind = Param::Kind;

constexpr std::pair<std::string_view, Scalar> kScalarTypes[] = {
    {"bool", Scalar::boolean},
    {"char", detail::scalar_of<char>()},  // device code follows the host
    {"signed char", Scalar::int8},
    {"unsigned char", Scalar::uint8},
    {"char8_t", Scalar::uint8},
    {"short", Scalar::int16},
    {"unsigned short", Scalar::uint16},
    {"char16_t", Scalar::uint16},
    {"int", Scalar::int32},
    {"unsigned int", Scalar::uint32},
    {"char32_t", Scalar::uint32},
    {"long", Scalar::int64},
    {"unsigned long", Scalar::uint64},
    {"long long", Scalar::int64},
    {"unsigned long long", Scalar::uint64},
    {"__half", Scalar::float16},
    {"__nv_bfloat16", Scalar::bfloat16},
    {"float", Scalar::float32},
    {"double", Scalar::float64},
    {".f16", Scalar::float16},
    {".f32", Scalar::float32},
    {".f64", Scalar::float64},
};

Scalar scalar_named(std::string_view type) {
  if (type.starts_with("const ")) type.remove_prefix(6);
  for (const std::string_view qualifier : {" restrict", " volatile", " const"}) {
    if (type.ends_with(qualifier)) type.remove_suffix(qualifier.size());
  }
  if (type.ends_with('*')) return Scalar::uint64;  // an address
  for (const auto& [name, scalar] : kScalarTypes) {
    if (name == type) return scalar;
  }
  return Scalar::other;
}

Param from_ptx(const ptx::Declaration& declared) {
  Param param{{}, std::string(declared.type), declared.size, Kind::integer, Scalar::other};
  if (declared.is_array || declared.size > 8) {
    param.type = formatted("{} bytes", declared.size);
    param.kind = Kind::record;
  } else if (declared.is_pointer) {
    param.type += " .ptr";
    param.kind = Kind::pointer;
  } else if (const Scalar scalar = scalar_named(declared.type); scalar != Scalar::other) {
    param.kind = Kind::number;
    param.scalar = scalar;
  } else if (declared.size == 8) {
    param.kind = Kind::word;
  }
  return param;
}

Param from_cxx(const ptx::Declaration& declared, const std::string& type) {
  Param param{{}, type, declared.size, Kind::number, scalar_named(type)};
  if (type.ends_with('*') || type.ends_with('&')) {
    param.kind = Kind::pointer;
    param.scalar = scalar_named(std::string_view(type).substr(0, type.size() - 1));
  } else if (param.scalar == Scalar::other && (declared.is_array || declared.size > 8)) {
    param.kind = Kind::record;
  } else if (contains(type, "(*)") || type == "decltype(nullptr)") {
    param.kind = Kind::pointer;
    param.scalar = Scalar::other;
  } else if (param.scalar == Scalar::other) {
    param.kind = Kind::integer;
  }
  return param;
}

}  // namespace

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
