#pragma once

#include <cukiln/kernel.hpp>
#include <cukiln/program.hpp>
#include <optional>

#include "runner/report/report.hpp"

namespace cukiln::runner {

Target describe_target(const Program& program, const ProgramOptions& options);
/// With the occupancy of `config` or, with none, of the suggested block size.
KernelReport describe_kernel(const Kernel& kernel, const std::optional<LaunchConfig>& config = {});

}  // namespace cukiln::runner
