#pragma once

#include <string_view>

namespace cukiln::ptx {

/// Whether loading `text` gives the same program as loading `cubin`, which was made from it and
/// perhaps linked with other code. It does not if that code supplied or replaced anything.
bool is_whole_program(std::string_view text, std::string_view cubin);

}  // namespace cukiln::ptx
