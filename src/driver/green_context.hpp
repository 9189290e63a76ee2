// A green context has only some of its device's multiprocessors. Both functions give nothing where
// the driver, or the headers of the build, are older than CUDA 12.4.
#pragma once

#include <optional>

#include "driver/api.hpp"

namespace cukiln::driver {

/// Those of the current context, green or not.
std::optional<int> context_multiprocessors();

/// A green context's stream keeps to its multiprocessors, whichever context is current. Nothing for
/// any other stream, nor for one that is being captured, since a query may break the capture.
std::optional<int> stream_multiprocessors(CUstream stream);

}  // namespace cukiln::driver
