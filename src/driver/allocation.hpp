#pragma once

#include <cstdint>
#include <optional>

namespace cukiln::driver {

struct AddressRange {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - start; }
  bool contains(std::uint64_t address) const { return address >= start && address < end; }
};

/// The device, managed or pinned allocation that holds the address. In a reserved range of virtual
/// memory, it is the run of mappings around the address. A context must be current.
std::optional<AddressRange> allocation_at(std::uint64_t address);

}  // namespace cukiln::driver
