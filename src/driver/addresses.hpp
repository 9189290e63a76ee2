// Tells a host pointer that would end the context from the addresses that a kernel may be given.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace cukiln::driver {

/// The 2 MiB ranges in which an address was found to be no host memory. The driver maps device
/// memory in ranges of that size, so the answer holds for the whole range. A range that is freed
/// behind our back can only make a check miss, and never makes it refuse. Thread-safe.
class CheckedRanges {
 public:
  /// The range at 0, where nothing is mapped, is there from the start.
  static bool contain(std::uint64_t address) {
    return slot_of(address).load(std::memory_order_relaxed) == address >> kRangeBits;
  }
  static void add(std::uint64_t address) {
    slot_of(address).store(address >> kRangeBits, std::memory_order_relaxed);
  }
  /// For when device memory may have been freed, since the host can then map the same addresses.
  static void clear();

 private:
  static constexpr int kRangeBits = 21;
  static constexpr int kSlotBits = 10;

  // Hashed, since large buffers often lie a power of two apart.
  static std::atomic<std::uint64_t>& slot_of(std::uint64_t address) {
    return slots_[(address >> kRangeBits) * 0x9e3779b97f4a7c15 >> (64 - kSlotBits)];
  }

  static inline std::array<std::atomic<std::uint64_t>, 1 << kSlotBits> slots_{};
};

/// Whether the host can read the address and the driver does not know it. Other addresses that the
/// driver does not know may be valid: the device's heap, memory that a captured graph will
/// allocate, and a reserved range that is not mapped yet. A context must be current.
bool is_pageable_host_memory(std::uint64_t address);

}  // namespace cukiln::driver
