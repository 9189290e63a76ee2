#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "request/type.hpp"

namespace cukiln::detail {

/// The offset of a byte of `got` that does not match, if there is one. Both are arrays of `element`
/// of one size. Floating-point numbers have the tolerances of a job, and all else must be equal.
std::optional<std::size_t> find_mismatch(std::string_view got, std::string_view expected,
                                         const compile::Type& element);

}  // namespace cukiln::detail
