// The files of the folder `device`, which the build embeds.
#pragma once

#include <cukiln/source.hpp>
#include <string>
#include <vector>

namespace cukiln::runner {

std::vector<Header> device_headers();
/// The text of `arrays.cu`.
std::string array_kernels_code();

}  // namespace cukiln::runner
