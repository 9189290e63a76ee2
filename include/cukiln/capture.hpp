// Writes a launch as a job, which `cukiln run`, `bench` and `tune` replay on any machine.
#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cstdint>
#include <cukiln/kernel.hpp>
#include <cukiln/launch.hpp>
#include <filesystem>
#include <optional>

namespace cukiln {

/// An option that is left unset comes from its environment variable, and then from its default.
struct CaptureOptions {
  /// It is made if need be. `CUKILN_CAPTURE_DIR`; the working directory.
  std::filesystem::path dir{};
  /// The most device memory to copy. `CUKILN_CAPTURE_SIZE`; 512 MiB.
  std::optional<std::uint64_t> max_bytes{};
};

/// Makes the launch, waits for it, and returns the path of the job that it was written as.
/// The job's buffers have the bounds, dtypes and shapes that `LaunchConfig::arrays` gives.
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
