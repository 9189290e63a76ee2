#pragma once

#include <cukiln/export.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cukiln/layout.hpp>
#include <optional>
#include <span>

struct CUstream_st;

namespace cukiln {

/// A `CUstream` or a `cudaStream_t`. Null is the legacy default stream.
using Stream = CUstream_st*;

/// A shape. Its sides are wide and signed so that a wrong one is refused, not wrapped around.
struct Dim3 {
  template <std::integral X = int, std::integral Y = int, std::integral Z = int>
  constexpr Dim3(X width = 1, Y height = 1, Z depth = 1)
      : x(static_cast<std::int64_t>(width)),
        y(static_cast<std::int64_t>(height)),
        z(static_cast<std::int64_t>(depth)) {}

  /// From CUDA's `dim3` or `uint3`.
  template <class Shape>
  requires(std::integral<decltype(Shape::z)> &&
           !requires { &Shape::w; }) constexpr Dim3(const Shape& shape)
      : Dim3(shape.x, shape.y, shape.z) {}

  friend constexpr bool operator==(const Dim3&, const Dim3&) = default;

  std::int64_t x;
  std::int64_t y;
  std::int64_t z;
};

/// The smallest grid of whole clusters that has a thread for each element of `problem`.
/// Throws `ArgumentError` if a side of `problem` is negative, or one of the others is below 1.
CUKILN_API Dim3 grid_covering(const Dim3& problem, const Dim3& block, const Dim3& cluster = {});

/// An array in device memory. The driver knows only allocations, and a pool or a caching allocator
/// puts many arrays in one.
struct DeviceArray {
  const void* start = nullptr;
  std::size_t bytes = 0;
  /// `other` if it is unknown.
  Scalar dtype = Scalar::other;
  /// In elements, with the last side contiguous. Empty if it is unknown, or the array has gaps.
  std::span<const std::int64_t> shape{};
  /// If set, only the argument at this position is known to stay within the array. Another pointer
  /// that leads there may belong to a larger one.
  std::optional<std::size_t> argument{};
};

struct LaunchConfig {
  Dim3 grid{};
  Dim3 block{};
  /// Dynamic shared memory. A size past the default limit is opted in to for you.
  std::size_t shared_bytes = 0;
  Stream stream = nullptr;
  /// Blocks in a thread-block cluster (sm_90 and later). The default leaves it to the kernel.
  Dim3 cluster{};
  /// Lets the grid synchronize. All its blocks must fit on the device at once.
  bool cooperative = false;
  /// Programmatic dependent launch (sm_90 and later): the kernel may start before the previous one
  /// in the stream ends, and must call `cudaGridDependencySynchronize` before it reads its results.
  bool dependent = false;
  /// A grid with a side of 0 then launches nothing, and is no error. `Kernel::config_for` sets it.
  bool may_be_empty = false;
  /// In place of the stream's. Lower is more urgent, and the driver clamps it to the device's
  /// range.
  std::optional<int> priority{};
  /// A hint: the percentage of a multiprocessor's shared memory to set aside, and not to use as L1
  /// cache. It needs a driver for CUDA 12.5.
  std::optional<int> shared_carveout{};
  /// The arrays that the arguments point into, where you know them. They may overlap. Capturing and
  /// tuning in place then touch only these, and not their whole allocations. A `Launch` copies
  /// them.
  std::span<const DeviceArray> arrays{};
};

}  // namespace cukiln
