#pragma once

#include <string>
#include <string_view>

#include "request/toolchain.hpp"

namespace cukiln::compile {

/// Lines to append to the log of a failed compile that wanted a part of CUDA's headers which is not
/// installed. Empty for any other.
std::string notes_on_missing_headers(std::string_view log, const Toolchain& toolchain);

}  // namespace cukiln::compile
