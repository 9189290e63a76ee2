#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "runtime/spelling.hpp"
#include "support/threads.hpp"

namespace cukiln::detail {

class KernelState;

using ProgramId = std::uint64_t;

/// The fast path of a look-up: kernels by the exact words that a caller asked with.
/// Threads that ask for the same kernel share no cache line: each has a shard of its own, and in
/// it a reference count of its own.
class KernelIndex {
 public:
  explicit KernelIndex(std::size_t capacity);

  /// Null if this thread has not stored it.
  std::shared_ptr<KernelState> find(const LookupKey& key);
  void store(ProgramId program, const LookupKey& key, const std::shared_ptr<KernelState>& kernel);
  void erase(ProgramId program);
  void clear();

 private:
  struct Known {
    ProgramId program = 0;
    std::vector<std::uint64_t> key;
    std::shared_ptr<KernelState> kernel;
  };
  /// By the key's hash. Of two keys that share one, the later stays.
  using Kernels = std::unordered_map<std::uint64_t, Known>;

  /// Held only for an instant, and nearly always by the same thread. One that was held at a fork is
  /// free in the child.
  class ShardLock {
   public:
    void lock();
    void unlock() { holder_.store(0, std::memory_order_release); }

   private:
    std::atomic<unsigned> holder_ = 0;
  };

  static constexpr int kRecentBits = 4;

  struct alignas(128) Shard {
    ShardLock mutex;
    /// Entries of `kernels` by the top of their hash, which saves the map's division.
    std::array<const Known*, 1 << kRecentBits> recent{};
    Kernels kernels;
  };

  Shard& own_shard();

  std::size_t capacity_;   // of each shard
  ForkSafeMutex writing_;  // so that no fork finds a shard half changed
  std::array<Shard, 64> shards_;
};

}  // namespace cukiln::detail
