#pragma once

#include <cstddef>
#include <cukiln/info.hpp>
#include <cukiln/launch_config.hpp>
#include <optional>
#include <string_view>

#include "driver/device.hpp"
#include "request/artifact.hpp"

namespace cukiln::detail {

/// What one kernel on one device can be launched with.
struct Limits {
  /// From the assembler's figures. The driver's replace them when the kernel is loaded.
  Limits(const compile::CompiledKernel& entry, driver::Device its_device);

  /// Throws `ArgumentError` for a shape that the driver would refuse.
  void check(const LaunchConfig& config, std::string_view kernel) const;

  driver::Device device;
  int registers;
  std::size_t static_shared_bytes;
  int max_threads;
  std::optional<Dim3> required_block;
  std::optional<Dim3> required_cluster;
  /// The driver counts its grid in clusters. A `LaunchConfig` counts blocks, as for any kernel.
  bool blocks_are_clusters;
};

constexpr std::int64_t volume(const Dim3& shape) { return shape.x * shape.y * shape.z; }

/// For a valid shape: a launch with it does nothing.
constexpr bool is_empty(const LaunchConfig& config) {
  return config.grid.x == 0 || config.grid.y == 0 || config.grid.z == 0;
}

/// These are the same on every GPU that CUDA 12 supports.
constexpr Dim3 kMaxBlock{1024, 1024, 64};
constexpr Dim3 kMaxGrid{0x7FFFFFFF, 65535, 65535};

/// What a block may use without opting in.
constexpr std::size_t kDefaultSharedBytes = 48 << 10;

}  // namespace cukiln::detail
