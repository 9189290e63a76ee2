// What a launch started from and what it left, in the host's memory.
#pragma once

#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "driver/allocation.hpp"
#include "request/type.hpp"

namespace cukiln::capturing {

using driver::AddressRange;

/// What the job may lack, each as a sentence for the user.
using Notes = std::set<std::string>;

/// An address in an allocation, or just past its end.
struct Pointer {
  std::uint64_t address = 0;
  AddressRange allocation;
  /// Part of a `Value`'s type, or an unchecked type. Never null.
  const compile::Type* target = nullptr;
  /// Where it was found, as in `rows.out`.
  std::string label;
  bool is_const = false;
  /// It was found in device memory, and not in an argument or a variable.
  bool is_indirect = false;
};

/// Some bytes, with the pointers in them by their offsets.
struct Bytes {
  std::string before;
  /// Unset for an argument, and if the launch left them as they were.
  std::optional<std::string> after;
  std::map<std::uint64_t, Pointer> pointers;
};

/// An argument or a variable.
struct Value {
  std::string name;
  compile::Type type;
  Bytes bytes{};
};

/// An allocation, or a part of a large one. It becomes a buffer of the job.
struct Region {
  AddressRange range;
  AddressRange allocation;
  /// Those that point into it, in the order in which they were found. Never empty.
  std::vector<Pointer> entries{};
  Bytes bytes{};
  /// What follows a part in its allocation, to see whether the kernel writes there.
  std::string following{};
};

struct Contents {
  LaunchConfig config;
  std::vector<Value> arguments;
  std::vector<Value> variables;
  /// In order of allocation, and then of address.
  std::vector<Region> regions;
  /// False if the kernel faulted, so that nothing is known of what it left.
  bool has_results = false;
  Notes notes;
};

}  // namespace cukiln::capturing
