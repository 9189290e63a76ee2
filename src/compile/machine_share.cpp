#include "compile/machine_share.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace cukiln::compile {
namespace {

constexpr std::chrono::milliseconds kSlotPoll(10);
// After this, a compile that a caller waits for no longer waits for other pools' prefetches.
constexpr std::chrono::milliseconds kMaxAwaitedDelay(500);

using Pools = std::vector<PoolUse>;

// An awaited compile is first, then the pool that runs the fewest, then the longest wait.
bool goes_before(const PoolUse& a, const PoolUse& b) {
  return a.waiting > 0 && std::tuple(a.waiting_awaited == 0, a.running, a.waiting_since) <
                              std::tuple(b.waiting_awaited == 0, b.running, b.waiting_since);
}

// Whether a core is left, of those that `own` may use, if each pool runs `count(pool)` compiles.
// A pool's compiles are taken to be spread evenly over its own cores.
template <class Count>
bool has_free_core(const PoolUse& own, const Pools& others, const Capacity& capacity,
                   unsigned spare, Count count) {
  double on_our_cores = 0;
  std::uint64_t in_group = 0;
  for (const PoolUse& other : others) {
    const auto shared = static_cast<double>((other.allowed_cores & own.allowed_cores).count());
    on_our_cores += count(other) * shared / static_cast<double>(other.allowed_cores.count());
    in_group += count(other);
  }
  const bool is_pinned_full =
      on_our_cores > 0 &&
      on_our_cores + count(own) >= static_cast<double>(own.allowed_cores.count() + spare);
  const bool is_quota_full = in_group > 0 && capacity.quota_cores > 0 &&
                             in_group + count(own) >= capacity.quota_cores + spare;
  return !is_pinned_full && !is_quota_full;
}

// Whether `own` may start the compile that is first in its line.
bool has_room(const PoolUse& own, const Pools& others, const Capacity& capacity) {
  const auto running_or_ahead = [&](const PoolUse& pool) {
    return pool.running + (goes_before(pool, own) ? 1U : 0U);
  };
  std::uint64_t compiles = own.running;
  std::uint64_t bytes = own.expected_bytes + own.next_bytes;
  for (const PoolUse& other : others) {
    compiles += running_or_ahead(other);
    bytes += other.expected_bytes + (goes_before(other, own) ? other.next_bytes : 0);
  }
  if (compiles > 0 && bytes > memory_for_workers(capacity)) return false;

  const bool awaited = own.waiting_awaited > 0;
  if (has_free_core(own, others, capacity, awaited ? 1 : 0, running_or_ahead)) return true;
  return awaited && own.written - own.waiting_since >= kMaxAwaitedDelay &&
         has_free_core(own, others, capacity, 0,
                       [](const PoolUse& pool) { return pool.running_awaited; });
}

}  // namespace

void MachineShare::set_idle_bytes(std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(idle_bytes_, bytes) != bytes) publish();
}

bool MachineShare::others_are_waiting() {
  const std::lock_guard lock(mutex_);
  return limited_ && std::ranges::any_of(table_.others(capacity_.group),
                                         [](const PoolUse& other) { return other.waiting > 0; });
}

const MachineShare::Claim* MachineShare::first_in_line() const {
  const Claim* first = nullptr;
  for (const Claim& claim : claims_) {
    if (!claim.running && (first == nullptr || (claim.awaited && !first->awaited))) first = &claim;
  }
  return first;
}

bool MachineShare::try_start(Claim& claim) {
  if (limited_ && &claim != first_in_line()) return false;
  const PoolUse own = publish();
  const auto fits = [&] {
    return !limited_ || has_room(own, table_.others(capacity_.group), capacity_);
  };
  if (!fits()) return false;
  // No lock guards the table, since its holder might be stopped. Of two pools that take the last
  // core at once, at least one sees the other when it looks again.
  claim.running = true;
  claim.started = own.written;
  publish();
  claim.running = fits();
  if (claim.running) {
    last_start_ = own.written;
    claims_changed_.notify_all();
  } else {
    publish();
  }
  return claim.running;
}

PoolUse MachineShare::publish() {
  PoolUse use;
  use.allowed_cores = capacity_.allowed_cores;
  use.group = capacity_.group;
  use.resident_bytes = use.expected_bytes = idle_bytes_;
  for (const Claim& claim : claims_) {
    ++(claim.running ? use.running : use.waiting);
    if (claim.awaited) ++(claim.running ? use.running_awaited : use.waiting_awaited);
    if (!claim.running) continue;
    use.resident_bytes += claim.resident_bytes;
    use.expected_bytes += std::max(claim.resident_bytes, claim.expected_bytes);
    if (limited_) use.newest_start = std::max(use.newest_start, claim.started);
  }
  if (const Claim* next = first_in_line()) {
    use.next_bytes = next->expected_bytes;
    use.waiting_since = next->awaited ? next->since : std::max(next->since, last_start_);
  }
  use.written = std::chrono::steady_clock::now();
  table_.write(use);
  return use;
}

MachineShare::Slot::Slot(MachineShare& share) : share_(share) {
  const std::lock_guard lock(share_.mutex_);
  claim_ = share_.claims_.emplace(share_.claims_.end());
}

MachineShare::Slot::~Slot() {
  const std::lock_guard lock(share_.mutex_);
  share_.claims_.erase(claim_);
  share_.publish();
  share_.claims_changed_.notify_all();
}

bool MachineShare::Slot::try_start(std::uint64_t expected_bytes, bool awaited) {
  std::unique_lock lock(share_.mutex_);
  claim_->expected_bytes = expected_bytes;
  claim_->awaited = awaited;
  const auto end = std::chrono::steady_clock::now() + kSlotPoll;
  return share_.claims_changed_.wait_until(lock, end, [&] { return share_.try_start(*claim_); });
}

bool MachineShare::Slot::may_continue(std::uint64_t resident_bytes) {
  const std::lock_guard lock(share_.mutex_);
  claim_->resident_bytes = resident_bytes;
  const PoolUse own = share_.publish();
  if (claim_->started != own.newest_start) return true;
  std::uint64_t compiles = own.running;
  std::uint64_t bytes = own.resident_bytes;
  for (const PoolUse& other : share_.table_.others(own.group)) {
    if (other.running > 0 && other.newest_start > own.newest_start) return true;
    compiles += other.running;
    bytes += other.resident_bytes;
  }
  return compiles == 1 || bytes <= memory_for_workers(share_.capacity_);
}

}  // namespace cukiln::compile
