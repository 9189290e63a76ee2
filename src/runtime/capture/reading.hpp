// Copies a launch's arguments, variables and memory to the host. Each call waits for the stream.
#pragma once

#include <cstdint>

#include "runtime/capture/contents.hpp"
#include "runtime/kernel_state.hpp"

namespace cukiln::capturing {

/// Throws `ArgumentError` if the launch reaches too much memory.
Contents read_inputs(detail::KernelState& kernel, const LaunchConfig& config, void** params,
                     std::uint64_t max_bytes);

/// For when the launch has been queued. A fault of the kernel's is only noted.
/// Throws `ArgumentError` if the kernel wrote past a region that is part of an allocation.
void read_results(detail::KernelState& kernel, Contents& contents);

}  // namespace cukiln::capturing
