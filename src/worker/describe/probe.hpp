// Types and values, from the compile that makes the code. A probe is a kernel template with no
// body, so the mangled name of its instance spells out its argument, and it adds nothing to the
// code.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "request/artifact.hpp"

namespace cukiln::compile {

/// All that a compile can do without has this in its name: see `optional_probe`.
constexpr std::string_view kOptionalMark = "__cukiln_type";

/// It must come before the source.
std::string probe_declaration();

/// The name expression that asks for a kernel's type.
std::string probe_expression(std::string_view kernel);
/// The same for any type. If only this fails, the compile is repeated without it.
std::string optional_probe(std::string_view type);

/// The type of a variable, for an optional probe.
std::string variable_type(std::string_view variable);

/// The part of `expression` that the user wrote: all of it, unless it is a probe.
std::string_view probed_kernel(std::string_view expression);

/// The type in the symbol that a probe was lowered to. Empty if it is too long for the demangler.
std::string probed_type(std::string_view symbol);
/// The parameters of that type, which is a pointer to a function.
std::optional<std::vector<std::string>> probed_types(std::string_view symbol);
/// The `unsigned long long` template arguments in it, however many they are.
std::vector<std::uint64_t> probed_numbers(std::string_view symbol);

/// C++11 that the two name expressions for a constant need.
std::string_view constant_declarations();
/// `expression` is in parentheses.
std::array<std::string, 2> constant_expressions(std::string_view expression);
bool is_constant_probe(std::string_view text);
Constant probed_constant(std::string name, std::string_view first, std::string_view second);

/// A text with its words as they stand in the code that NVRTC gets.
std::string source_spelling(std::string_view text);

}  // namespace cukiln::compile
