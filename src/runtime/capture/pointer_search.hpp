#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "driver/api.hpp"
#include "runtime/capture/contents.hpp"

namespace cukiln::capturing {

/// Finds the pointers in arguments and variables, and then those in the memory that they reach.
/// Where a type has bytes that it can't explain, each aligned word that is an address counts.
class PointerSearch {
 public:
  /// `arrays` count as allocations. One of more than `max_bytes` is searched only in part.
  PointerSearch(std::vector<AddressRange> arrays, std::uint64_t max_bytes, CUstream stream,
                Notes& notes)
      : arrays_(std::move(arrays)), max_bytes_(max_bytes), stream_(stream), notes_(notes) {}

  /// Fills in `value.bytes.pointers`. The value's type must outlive what is found.
  void search_value(Value& value, bool is_const);
  /// Throws `ArgumentError` if there are more pointers than a job can hold.
  void search_memory();

  const std::vector<Pointer>& all() const { return all_; }
  /// By the addresses at which they are stored.
  const std::map<std::uint64_t, Pointer>& in_memory() const { return in_memory_; }

 private:
  std::map<std::uint64_t, Pointer> pointers_in(std::string_view bytes, const compile::Type& type,
                                               const std::string& label, bool is_indirect);
  void search_target(const Pointer& pointer);
  std::optional<AddressRange> range_at(std::uint64_t address);
  std::optional<AddressRange> allocation_for(std::uint64_t address, std::string_view label);

  std::vector<AddressRange> arrays_;
  std::uint64_t max_bytes_;
  CUstream stream_;
  Notes& notes_;
  std::vector<Pointer> all_;
  std::map<std::uint64_t, Pointer> in_memory_;
  /// The allocations so far, by their ends, and the terabytes of address space that they lie in.
  std::map<std::uint64_t, AddressRange> allocations_;
  std::set<std::uint64_t> terabytes_;
  /// The ranges that were searched as elements of a type, at a phase, each by its end.
  std::map<std::tuple<const compile::Type*, std::uint64_t>, std::map<std::uint64_t, AddressRange>>
      searched_;
};

/// Whether the type is a pointer, or has one among its members.
bool declares_pointers(const compile::Type& type);

}  // namespace cukiln::capturing
