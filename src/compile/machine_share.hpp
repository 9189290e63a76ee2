#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "compile/pool_table.hpp"

namespace cukiln::compile {

/// Keeps one pool's compiles, together with those of the user's other pools, within the machine's
/// cores and memory. It does not limit the cores of a pool that is alone: the scheduler does.
class MachineShare {
 public:
  class Slot;

  /// A pool that is not `limited` never waits or gives way, but the others count what it uses.
  MachineShare(const std::filesystem::path& table, const Capacity& capacity, bool limited)
      : capacity_(capacity), limited_(limited), table_(table) {}

  void set_idle_bytes(std::uint64_t bytes);
  bool others_are_waiting();

 private:
  struct Claim {
    PoolUse::Time since = std::chrono::steady_clock::now();
    PoolUse::Time started;
    bool running = false;
    bool awaited = false;
    std::uint64_t resident_bytes = 0;
    std::uint64_t expected_bytes = 0;
  };

  const Claim* first_in_line() const;
  bool try_start(Claim& claim);
  PoolUse publish();

  const Capacity capacity_;
  const bool limited_;
  std::mutex mutex_;
  std::condition_variable claims_changed_;
  PoolTable table_;
  std::list<Claim> claims_;  // oldest first
  std::uint64_t idle_bytes_ = 0;
  PoolUse::Time last_start_;
};

/// A place in line for one compile, and then the right to run it.
class MachineShare::Slot {
 public:
  explicit Slot(MachineShare& share);
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot();

  /// Whether the compile may start. If not, it has waited a few milliseconds: ask again.
  bool try_start(std::uint64_t expected_bytes, bool awaited);

  /// Must be called several times a second while the compile runs. False if memory has run short
  /// and this is the newest of several compiles, which should stop and wait for another slot.
  bool may_continue(std::uint64_t resident_bytes);

 private:
  MachineShare& share_;
  std::list<Claim>::iterator claim_;
};

/// The part of the memory that workers may have. The rest is for the programs that they serve.
inline std::uint64_t memory_for_workers(const Capacity& capacity) {
  return capacity.memory_bytes / 4 * 3;
}

}  // namespace cukiln::compile
