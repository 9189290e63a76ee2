#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "cache/counters.hpp"
#include "config/settings.hpp"
#include "request/order.hpp"
#include "support/child_process.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// The processes that run NVRTC. There are as many as there are callers of `build` at once.
class WorkerPool {
 public:
  WorkerPool(const Settings& settings, const Logger& log, Counters& counters);
  ~WorkerPool();

  /// Prefers a worker that has had this `affinity` before, since it may hold a precompiled header.
  /// A worker that crashes or passes a limit gives `worker_lost`, and is never used again.
  /// If none can be started, the reply is `unavailable`.
  /// Once `is_cancelled` says so, the worker is stopped, which gives `worker_lost` too.
  Reply build(const Order& order, const Digest& affinity,
              const std::function<bool()>& is_cancelled);

  /// Ends the workers that have been idle longest, until at most `count` workers are left.
  void shrink_to(std::size_t count);

  /// Makes every `build`, now and later, give up promptly.
  void cancel() { cancelled_ = true; }

 private:
  struct Worker;

  std::unique_ptr<Worker> take_idle(const Digest& affinity);
  Reply await_reply(ChildProcess& worker, const std::function<bool()>& is_cancelled) const;

  const Settings& settings_;
  const Logger& log_;
  Counters& counters_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::list<std::unique_ptr<Worker>> idle_;  // most recently used first
};

}  // namespace cukiln::compile
