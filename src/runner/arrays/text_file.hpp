#pragma once

#include <string_view>

namespace cukiln::runner {

/// Whether a file that starts with these bytes is numbers written out, or lines of text. Bytes that
/// merely happen to be printable, as those of 0.7f are, don't count.
bool looks_like_text(std::string_view start);

}  // namespace cukiln::runner
