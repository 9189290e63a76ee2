#pragma once

#include <cukiln/launch.hpp>

#include "tuning/stopwatch.hpp"

namespace cukiln::detail {

/// For the launch's stream. Its own kernels go through the launch's compiler and caches.
tuning::Stopwatch stopwatch_for(const Launch& launch);

}  // namespace cukiln::detail
