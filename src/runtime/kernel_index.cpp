#include "runtime/kernel_index.hpp"

#include <pthread.h>

#include <mutex>
#include <span>
#include <thread>

namespace cukiln::detail {
namespace {

// Goes up by one in a forked child, which so tells a lock of its own from one of its parent's.
unsigned process_generation = 1;

// Word by word, since memcmp's wide loads would wait for the stores that made the key.
bool is_same(std::span<const std::uint64_t> known, std::span<const std::uint64_t> wanted) {
  if (known.size() != wanted.size()) return false;
  std::uint64_t difference = 0;
  for (std::size_t at = 0; at < known.size(); ++at) difference |= known[at] ^ wanted[at];
  return difference == 0;
}

}  // namespace

KernelIndex::KernelIndex(std::size_t capacity) : capacity_(capacity) {
  [[maybe_unused]] static const int registered =
      ::pthread_atfork(nullptr, nullptr, [] { ++process_generation; });
}

inline void KernelIndex::ShardLock::lock() {
  while (holder_.exchange(process_generation, std::memory_order_acquire) == process_generation) {
    std::this_thread::yield();
  }
}

inline KernelIndex::Shard& KernelIndex::own_shard() {
  static std::atomic<unsigned> threads_seen = 0;
  thread_local unsigned number = 0;
  if (number == 0) number = ++threads_seen;
  return shards_[number % shards_.size()];
}

std::shared_ptr<KernelState> KernelIndex::find(const LookupKey& key) {
  Shard& shard = own_shard();
  const std::lock_guard lock(shard.mutex);
  const Known*& recent = shard.recent[key.hash() >> (64 - kRecentBits)];
  if (recent == nullptr || !is_same(recent->key, key.words())) [[unlikely]] {
    const auto found = shard.kernels.find(key.hash());
    if (found == shard.kernels.end() || !is_same(found->second.key, key.words())) return nullptr;
    recent = &found->second;
  }
  return recent->kernel;
}

void KernelIndex::store(ProgramId program, const LookupKey& key,
                        const std::shared_ptr<KernelState>& kernel) {
  struct alignas(128) Owner {
    std::shared_ptr<KernelState> kernel;
  };
  std::shared_ptr<KernelState> own_count(std::make_shared<Owner>(Owner{kernel}), kernel.get());
  Shard& shard = own_shard();
  Known known{program, {key.words().begin(), key.words().end()}, std::move(own_count)};
  Kernels dropped;  // like what `known` replaces, destroyed after the locks are released
  const std::lock_guard writing(writing_);
  const std::lock_guard lock(shard.mutex);
  shard.recent = {};
  if (shard.kernels.size() > capacity_) dropped.swap(shard.kernels);
  std::swap(shard.kernels[key.hash()], known);
}

// Only writers change a shard, so this one can search it without making its thread wait.
void KernelIndex::erase(ProgramId program) {
  std::vector<Kernels::node_type> dropped;
  const std::lock_guard writing(writing_);
  for (Shard& shard : shards_) {
    for (auto next = shard.kernels.begin(); next != shard.kernels.end();) {
      const auto known = next++;
      if (known->second.program != program) continue;
      const std::lock_guard lock(shard.mutex);
      shard.recent = {};
      dropped.push_back(shard.kernels.extract(known));
    }
  }
}

void KernelIndex::clear() {
  for (Shard& shard : shards_) {
    Kernels dropped;
    const std::lock_guard writing(writing_);
    const std::lock_guard lock(shard.mutex);
    shard.recent = {};
    dropped.swap(shard.kernels);
  }
}

}  // namespace cukiln::detail
