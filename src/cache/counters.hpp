#pragma once

#include <atomic>
#include <cstdint>

namespace cukiln::compile {

/// The live figures behind `JitStats`.
struct Counters {
  std::atomic<std::uint64_t> compiled = 0;
  std::atomic<std::uint64_t> failed = 0;
  std::atomic<std::uint64_t> memory_hits = 0;
  std::atomic<std::uint64_t> disk_hits = 0;
  std::atomic<std::uint64_t> remote_hits = 0;
  std::atomic<std::uint64_t> pack_hits = 0;
  std::atomic<std::uint64_t> stale_entries = 0;
  std::atomic<std::uint64_t> damaged_entries = 0;
  std::atomic<std::uint64_t> workers = 0;
};

}  // namespace cukiln::compile
