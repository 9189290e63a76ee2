// A kernel's exact parameter types, from the compile that makes its code. The probe is a template
// that takes the kernel's type, so the mangled name of its instance spells that type out.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::compile {

constexpr std::string_view kProbeName = "__cukiln_signature";

/// It must come before the source.
std::string probe_declaration();

/// The name expression that asks for a kernel's type.
std::string probe_expression(std::string_view kernel);

/// The part of `expression` that names the kernel: all of it, unless it is such an expression.
std::string_view probed_kernel(std::string_view expression);

/// The types in the symbol that such an expression was lowered to.
std::optional<std::vector<std::string>> probed_types(std::string_view symbol);

}  // namespace cukiln::compile
