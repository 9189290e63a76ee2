// Writes a launch as a job, which `cukiln run`, `bench` and `tune` replay on any machine.
#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cstdint>
#include <cukiln/kernel.hpp>
#include <cukiln/launch.hpp>
#include <filesystem>
#include <optional>
#include <vector>

namespace cukiln {

/// One array of device memory.
struct CapturedArray {
  const void* start = nullptr;
  std::size_t bytes = 0;
};

/// An option that is left unset comes from its environment variable, and then from its default.
struct CaptureOptions {
  /// It is made if need be. `CUKILN_CAPTURE_DIR`; the working directory.
  std::filesystem::path dir{};
  /// The most device memory to copy. `CUKILN_CAPTURE_SIZE`; 512 MiB.
  std::optional<std::uint64_t> max_bytes{};
  /// Arrays within a pool or a caching allocator's block, whose bounds the driver does not know.
  /// Each is captured as if it were an allocation of its own. They may not overlap.
  std::vector<CapturedArray> arrays{};
};

/// Makes the launch, waits for it, and returns the path of the job that it was written as.
/// It throws only what the launch throws. If no job can be written, the kernel still runs, the
/// reason is logged as a warning, and the result is empty.
CUKILN_API std::optional<std::filesystem::path> capture(const Launch& launch,
                                                        const CaptureOptions& options = {});

/// The same for `kernel.launch(config, args...)`.
template <class... Args>
std::optional<std::filesystem::path> capture(const CaptureOptions& options, const Kernel& kernel,
                                             const LaunchConfig& config, const Args&... args) {
  Launch launch = kernel.prepare();
  launch.set_config(config);
  [[maybe_unused]] std::size_t position = 0;
  (launch.set_param(position++, args), ...);
  return capture(launch, options);
}

}  // namespace cukiln
