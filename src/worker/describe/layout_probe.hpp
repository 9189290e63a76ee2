// The members of a kernel's structs, from the compile that makes its code.
//
// Templates try each name that a field of the source has on a class, and spell what they find as a
// list of numbers, which the probe's mangled name gives back. A second list has the classes' names,
// since the demangler refuses a symbol of more than 1,024 characters.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "request/type.hpp"

namespace cukiln::compile {

/// The fields that classes may have.
struct FieldNames {
  std::vector<std::string> names;
  /// Positions in `names`, by the name of a class. Those of unnamed classes are tried on any class.
  std::map<std::string, std::vector<std::size_t>> by_class;
};

/// C++11 that follows the source.
std::string layout_declarations(const FieldNames& fields);

/// The name expressions for the parameters of a type such as `void (*)(Params, float4*)`.
std::array<std::string, 2> layout_expressions(std::string_view function_pointer);

/// One type for each parameter, from the symbols of those expressions. None if they are damaged.
std::vector<Type> probed_layouts(std::string_view numbers, std::string_view names,
                                 const FieldNames& fields);

}  // namespace cukiln::compile
