#pragma once

#include <bitset>
#include <cstdint>
#include <filesystem>

namespace cukiln {

using CoreSet = std::bitset<1024>;

/// What this process may really use, given its affinity and its control groups (v1 or v2).
struct Capacity {
  unsigned cores = 1;
  std::uint64_t memory_bytes = 0;
  /// `cores` is the lesser of these two. A quota of 0 is none.
  CoreSet allowed_cores;
  unsigned quota_cores = 0;
  /// Equal in processes that share these limits: it stands for the machine, and for the innermost
  /// control group that sets one.
  std::uint64_t group = 0;
};

/// `root` is where `proc` and `sys` are.
Capacity usable_capacity(const std::filesystem::path& root = "/");

}  // namespace cukiln
