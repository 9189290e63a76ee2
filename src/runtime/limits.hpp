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

/// What a block may use without opting in.
constexpr std::size_t kDefaultSharedBytes = 48 << 10;

}  // namespace cukiln::detail
