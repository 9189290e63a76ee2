// The arrays that a launch names in `LaunchConfig::arrays`.
#pragma once

#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <optional>
#include <span>
#include <vector>

#include "driver/allocation.hpp"

namespace cukiln::reach {

using driver::AddressRange;

/// One array, or several that overlap.
struct KnownArray {
  AddressRange range;
  /// `other` unless all of them have it, and their elements line up.
  Scalar dtype = Scalar::other;
  /// That of one which covers the whole range. A single number has a shape with no sides.
  std::optional<std::vector<std::int64_t>> shape{};
  /// The `DeviceArray::argument` of each.
  std::vector<std::optional<std::size_t>> arguments{};

  /// Whether a pointer into it stays within it. `argument` is unset for one that is no argument.
  bool bounds(std::optional<std::size_t> argument) const;
};

class KnownArrays {
 public:
  /// Throws `ArgumentError` if an array's size, dtype and shape disagree.
  explicit KnownArrays(std::span<const DeviceArray> given);

  /// The one that holds the address, or else an empty one that starts there, or else null.
  const KnownArray* at(std::uint64_t address) const;

 private:
  /// In order of address. They may touch, but do not overlap.
  std::vector<KnownArray> arrays_;
};

}  // namespace cukiln::reach
