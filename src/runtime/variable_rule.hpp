// The rule for arguments, applied to the values of variables and constants.
#pragma once

#include <cstdint>
#include <cukiln/layout.hpp>
#include <string_view>

#include "runtime/module_state.hpp"

namespace cukiln::detail {

/// `table<4>` also finds what the compiler calls `table<4ul>`. Throws `ArgumentError`.
const compile::Variable& variable_named(const ModuleState& module, std::string_view name);

/// Stores a number as one of the type `to`. Throws `ArgumentError`, which names `subject`, if a
/// parameter of that type would not take it.
void convert_number(std::string_view subject, Scalar from, std::uint64_t bits, Scalar to,
                    void* result);

}  // namespace cukiln::detail
