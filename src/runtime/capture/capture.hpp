#pragma once

#include "runtime/function.hpp"

namespace cukiln::detail {
class KernelState;
}

namespace cukiln::capturing {

/// What writes one launch of the kernel as a job. Empty unless `CUKILN_CAPTURE` names the kernel.
detail::LaunchObserver observer_for(detail::KernelState& kernel);

}  // namespace cukiln::capturing
