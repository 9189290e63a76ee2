#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "driver/addresses.hpp"
#include "driver/device.hpp"
#include "request/artifact.hpp"

namespace cukiln::detail {

/// Refuses pointer arguments to host memory that the device can't read. Pointers inside structs are
/// left alone, since libraries such as CUTLASS keep host pointers there that no kernel follows.
class PointerCheck {
 public:
  /// `params` must outlive it.
  PointerCheck(std::span<const compile::Param> params, const driver::Device& device);

  /// Whether `check` is sure to pass. It makes no call.
  bool is_known_to_pass(void* const* values) const {
    for (std::uint64_t rest = early_pointers_; rest != 0; rest &= rest - 1) {
      if (!driver::CheckedRanges::contain(address_in(values[std::countr_zero(rest)]))) return false;
    }
    return !has_late_pointers_;
  }

  /// Throws `ArgumentError`. The kernel's context must be current.
  void check(void* const* values, std::string_view kernel) const;

 private:
  static std::uint64_t address_in(const void* value) {
    std::uint64_t address = 0;
    std::memcpy(&address, value, sizeof address);
    return address;
  }

  /// A bit for each of the first 64 parameters that may be a pointer.
  std::uint64_t early_pointers_ = 0;
  bool has_late_pointers_ = false;
  /// Empty if the device reads any host memory.
  std::span<const compile::Param> params_;
};

}  // namespace cukiln::detail
