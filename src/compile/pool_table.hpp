// A file in which the worker pools of one user say what they use of the machine. It is an array of
// `PoolUse`. A pool holds a lock on its row, and a row that nobody has locked means nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "support/files.hpp"
#include "support/machine.hpp"

namespace cukiln::compile {

struct PoolUse {
  using Time = std::chrono::steady_clock::time_point;

  /// As in its `Capacity`.
  CoreSet allowed_cores;
  std::uint64_t group = 0;
  /// Compiles, and those of them that a caller waits for.
  std::uint32_t running = 0;
  std::uint32_t running_awaited = 0;
  std::uint32_t waiting = 0;
  std::uint32_t waiting_awaited = 0;
  /// Of all its workers: now, and when the running compiles have grown as expected.
  std::uint64_t resident_bytes = 0;
  std::uint64_t expected_bytes = 0;
  /// What the compile that is first in its line is expected to need.
  std::uint64_t next_bytes = 0;
  /// When its newest running compile started, and since when its next one has been first in line.
  Time newest_start;
  Time waiting_since;
  Time written;
};

/// Nothing here blocks or fails. Without a usable file, there seem to be no other pools.
/// Not thread-safe.
class PoolTable {
 public:
  /// A pool that compiles or waits must write more often than this, or it is taken to be stopped.
  static constexpr std::chrono::seconds kMaxSilence{1};

  static std::filesystem::path default_path();

  explicit PoolTable(const std::filesystem::path& path);
  PoolTable(const PoolTable&) = delete;
  PoolTable& operator=(const PoolTable&) = delete;
  ~PoolTable();

  void write(const PoolUse& use) const;
  /// The other pools of `group`. One that is stopped still has its memory, but no compiles.
  std::vector<PoolUse> others(std::uint64_t group) const;

 private:
  FileDescriptor file_;
  std::size_t row_ = 0;
};

}  // namespace cukiln::compile
