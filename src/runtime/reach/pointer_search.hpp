// Finds the pointers in arguments and variables, and then those in the memory that they reach.
// Where a type has bytes that it can't explain, each aligned word that is an address counts.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/reach/values.hpp"

namespace cukiln::reach {

struct SearchRules {
  /// An allocation of more bytes is searched only in part.
  std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max();
  std::size_t max_pointers = std::numeric_limits<std::size_t>::max();
  /// For when too many pointers do no harm. Addresses then count in any value but a floating-point
  /// number, and in arrays of 64-bit integers, and none is taken for the end of the array before.
  bool takes_every_address = false;
};

/// A declared pointer that is not null, and leads into no allocation that the driver knows.
struct StrayPointer {
  std::string label;
  std::uint64_t address = 0;
  bool is_const = false;
  bool is_indirect = false;
};

struct FoundPointers {
  std::vector<Pointer> all;
  /// By the addresses at which they are stored.
  std::map<std::uint64_t, Pointer> in_memory;
  std::vector<StrayPointer> strays;
  /// Of `all`, and of every other declared pointer, even if it is null.
  std::set<std::string> labels;
};

/// It also fills in each value's `bytes.pointers`. The result refers to `arrays` and to the values'
/// types. Throws `ArgumentError` past `rules.max_pointers`.
FoundPointers find_pointers(std::span<Value* const> values, const KnownArrays& arrays,
                            const SearchRules& rules, CUstream stream);

}  // namespace cukiln::reach
