#pragma once

#include <string_view>

namespace cukiln {

/// The version and a digest of cukiln's own sources, as in `0.1.0+3f9a...`. Any change to cukiln
/// may change what it makes of a source, so cache entries and workers must have the same one.
std::string_view build_id();

}  // namespace cukiln
