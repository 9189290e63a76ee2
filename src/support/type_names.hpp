#pragma once

#include <cukiln/layout.hpp>
#include <string_view>

namespace cukiln {

/// The scalar of a C++ type, spelled as a demangler does, as in `unsigned int` or `__half`.
/// `Scalar::other` for any other text.
Scalar scalar_of_type(std::string_view name);

/// The type that device code usually has for it, so `long`, which `int64_t` is. Empty for `other`.
std::string_view type_of_scalar(Scalar scalar);

}  // namespace cukiln
