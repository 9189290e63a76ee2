// What a launch started from and what it left, in the host's memory.
#pragma once

#include <cukiln/launch_config.hpp>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/reach/values.hpp"

namespace cukiln::capturing {

using reach::AddressRange;
using reach::Bytes;
using reach::Pointer;
using reach::Value;

/// What the job may lack, each as a sentence for the user.
using Notes = std::set<std::string>;

/// A known array, an allocation, or a part of a large allocation. It becomes a buffer of the job.
struct Region {
  /// It may start a little before a known array, with zeros, to keep its pointers aligned.
  AddressRange range;
  /// Those of its pointers.
  AddressRange bounds;
  /// Null unless it is a known array.
  const reach::KnownArray* array = nullptr;
  /// Those that point into it, in the order in which they were found. Never empty.
  std::vector<Pointer> entries{};
  Bytes bytes{};
  /// What follows a part in its allocation, to see whether the kernel writes there.
  std::string following{};
};

/// Its pointers and regions refer to its other members, so it can be moved but not copied.
struct Contents {
  LaunchConfig config;
  std::unique_ptr<const reach::KnownArrays> arrays;
  std::vector<Value> arguments;
  std::vector<Value> variables;
  /// In order of their bounds, and then of address.
  std::vector<Region> regions;
  /// False if the kernel faulted, so that nothing is known of what it left.
  bool has_results = false;
  Notes notes;
};

}  // namespace cukiln::capturing
