// Whether the bytes of a host's type mean the same to a kernel.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "request/type.hpp"

namespace cukiln::detail {

/// The first difference, as in `member 'n' at byte 4 is int32, and the host has float32 there`.
/// It is empty where the two types themselves say all.
using Difference = std::optional<std::string>;

/// For two types of one size.
Difference difference_of_values(const compile::Type& host, const compile::Type& device);

/// For arrays of the two. Several numbers may make one struct, and bytes may hold any struct that
/// has no one type of number.
Difference difference_of_elements(const compile::Type& host, const compile::Type& device);

/// As in `float32`, `'Params'` or `a pointer to int32`.
std::string phrase_for(const compile::Type& type);

/// With `...` for the middle of a name that is too long for a message.
std::string shortened(std::string_view name);

}  // namespace cukiln::detail
