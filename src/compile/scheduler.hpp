#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "compile/request_queue.hpp"

namespace cukiln::compile {

/// Runs batches of requests on threads that it starts on demand and ends when they are idle.
class Scheduler {
 public:
  struct Options {
    /// The most batches at once.
    std::size_t workers = 1;
    /// One more may run if a caller is waiting for it.
    bool has_spare = false;
    std::chrono::milliseconds idle_time{};
    std::function<BatchResults(const Batch&, bool more_are_queued)> run;
    /// Told the number of threads whenever it falls.
    std::function<void(std::size_t)> shrink;
  };

  explicit Scheduler(Options options) : options_(std::move(options)) {}
  /// Drops what is queued, and waits for the batches that are running.
  ~Scheduler();

  /// Replaces each request by an equal one from the same program, if that is already on its way.
  void submit(Batch& batch, Priority priority);
  void promote(const std::shared_ptr<PendingRequest>& pending, Priority priority);
  /// Undoes one `submit`. When no caller is left, the request fails with `CancelledError`.
  void withdraw(const std::shared_ptr<PendingRequest>& pending);
  /// Returns when `ready` is true or `timeout` has passed. `ready` is asked again whenever a
  /// request is done or withdrawn.
  void wait(const std::function<bool()>& ready, std::chrono::milliseconds timeout);

 private:
  using Threads = std::list<std::thread>;

  void start_threads();
  void work(Threads::iterator self);
  Batch next_batch(std::unique_lock<std::mutex>& lock);
  void apply(const Batch& batch, const BatchResults& results);

  const Options options_;
  std::mutex mutex_;
  std::condition_variable work_changed_;
  std::condition_variable request_done_;
  RequestQueue queue_;
  std::map<std::pair<const Snapshot*, Digest>, std::shared_ptr<PendingRequest>> unfinished_;
  Threads threads_;
  Threads ended_;
  std::size_t busy_ = 0;
  bool stopping_ = false;
};

}  // namespace cukiln::compile
