// A thin archive (`ar T`) holds the paths of its members in place of their bytes.
#pragma once

#include <string_view>

#include "request/recipe.hpp"

namespace cukiln::compile {

inline bool is_thin_archive(std::string_view bytes) { return bytes.starts_with("!<thin>\n"); }

/// Reads the members, and makes `archive.bytes` an ordinary archive of at most `limit` bytes.
/// Otherwise nvJitLink would open them itself, unseen by the cache. Throws `ArgumentError`.
void read_thin_members(Linked& archive, std::size_t limit);

}  // namespace cukiln::compile
