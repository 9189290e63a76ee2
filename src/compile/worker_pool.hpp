#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "cache/counters.hpp"
#include "compile/machine_share.hpp"
#include "config/settings.hpp"
#include "request/order.hpp"
#include "support/child_process.hpp"
#include "support/logger.hpp"
#include "support/lru_map.hpp"

namespace cukiln::compile {

/// The processes that run NVRTC. There are as many as there are callers of `build` at once, if
/// the machine has room for them beside those of other pools.
class WorkerPool {
 public:
  /// What a compile is expected to need, until one of its source has been seen.
  static constexpr std::uint64_t kUsualBytes = std::uint64_t{320} << 20;

  WorkerPool(const Settings& settings, const Logger& log, Counters& counters);
  ~WorkerPool();

  /// Prefers a worker that has had this `affinity` before, since it may hold a precompiled header.
  /// A worker that crashes or passes a limit gives `worker_lost`, and is never used again.
  /// If none can be started, the reply is `unavailable`.
  /// Once `is_cancelled` says so, the worker is stopped, which gives `worker_lost` too.
  /// While it waits for room, `is_awaited` says whether a caller is waiting for it in turn.
  Reply build(const Order& order, const Digest& affinity, const std::function<bool()>& is_cancelled,
              const std::function<bool()>& is_awaited);

  /// Ends the workers that have been idle longest, until at most `count` workers are left.
  void shrink_to(std::size_t count);

  /// Makes every `build`, now and later, give up promptly.
  void cancel() { cancelled_ = true; }

 private:
  struct Worker;

  /// Nothing if the compile was stopped to free its memory.
  std::optional<Reply> run(const Order& order, const Digest& affinity, MachineShare::Slot& slot,
                           const std::function<bool()>& is_cancelled);
  std::optional<Reply> await_reply(ChildProcess& worker, const Order& order,
                                   MachineShare::Slot& slot,
                                   const std::function<bool()>& is_cancelled);

  std::uint64_t expected_bytes(const Order& order);
  void expect_bytes(const Order& order, std::uint64_t bytes);

  std::unique_ptr<Worker> take_idle(const Digest& affinity);
  void keep_one_idle();
  /// With the mutex held.
  void report_idle();

  const Settings& settings_;
  const Logger& log_;
  Counters& counters_;
  std::atomic<bool> cancelled_ = false;
  MachineShare share_;
  std::mutex mutex_;
  LruMap<Digest, std::uint64_t> peak_bytes_{64};  // by the name of the source
  std::list<std::unique_ptr<Worker>> idle_;       // most recently used first
};

}  // namespace cukiln::compile
