// Kernels' names, as users write them and as the compiler mangles them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cukiln::compile {

/// One spelling for `fill<int,7>` and `&fill< int, 7 >`. Throws `ArgumentError` if it is no name.
std::string canonical_name(std::string_view name);

/// Whether a canonical name has template arguments or constants, and so must be asked of the
/// compiler.
bool is_specialization(std::string_view name);

/// What a request for the value of an expression is called: `constexpr(sizeof(Tile<128>))`.
/// Throws `ArgumentError` if the text can't be one expression.
std::string constant_name(std::string_view expression);
bool is_constant(std::string_view name);
/// The expression of such a name, in its parentheses.
std::string_view constant_expression(std::string_view name);

/// Whether a name has a floating-point literal, which only C++20 takes as a template argument.
bool needs_cxx20(std::string_view name);

/// Without the unnamed namespaces, which no user can spell. A C symbol comes back as it is.
std::string demangled(std::string_view symbol);

struct Signature {
  std::string name;
  std::vector<std::string> types;
};

/// Splits `void ns::k<int>(float const*, int)` into `ns::k<int>` and its tidied parameter types.
Signature split_signature(std::string_view text);

/// `ns::k` of `ns::k<int>`.
std::string_view without_template_arguments(std::string_view name);

/// A sentence for someone who asked for a kernel that is not there.
std::string list_of_kernels(std::vector<std::string> plain, std::vector<std::string> templates);

}  // namespace cukiln::compile
