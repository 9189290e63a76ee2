#include "compile/scheduler.hpp"

#include <algorithm>

#include "support/threads.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;

constexpr auto kPostponedPoll = 10ms;
// The last worker stays longer, since it has the precompiled headers that are most wanted.
constexpr int kLastThreadIdleFactor = 6;

auto identity_of(const PendingRequest& pending) {
  return std::pair<const Snapshot*, Digest>(pending.request.unit->snapshot.get(),
                                            pending.request.key);
}

}  // namespace

Scheduler::~Scheduler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  work_changed_.notify_all();
  for (auto& thread : threads_) thread.join();
  for (auto& thread : ended_) thread.join();
}

void Scheduler::submit(Batch& batch, Priority priority) {
  const std::lock_guard lock(mutex_);
  const std::size_t batch_size =
      priority == Priority::prefetch ? batch_size_for(batch.size(), options_.workers) : 0;
  for (auto& pending : batch) {
    const auto [known, is_new] = unfinished_.try_emplace(identity_of(*pending), pending);
    pending = known->second;
    ++pending->callers;
    if (is_new) {
      pending->scheduler = this;
      pending->priority = priority;
      pending->batch_size = batch_size;
      queue_.push(pending);
    } else {
      queue_.promote(pending, priority);
    }
  }
  start_threads();
}

void Scheduler::promote(const std::shared_ptr<PendingRequest>& pending, Priority priority) {
  const std::lock_guard lock(mutex_);
  queue_.promote(pending, priority);
  start_threads();
}

void Scheduler::withdraw(const std::shared_ptr<PendingRequest>& pending) {
  const std::lock_guard lock(mutex_);
  if (!pending->done && pending->scheduler == this && --pending->callers == 0) {
    queue_.remove(pending);
    unfinished_.erase(identity_of(*pending));
    pending->error = std::make_exception_ptr(cancellation_of(pending->request));
    pending->done = true;
  }
  request_done_.notify_all();
}

void Scheduler::wait(const std::function<bool()>& ready, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  request_done_.wait_for(lock, timeout, ready);
}

void Scheduler::start_threads() {
  for (auto& thread : std::exchange(ended_, {})) thread.join();
  const bool may_use_spare = options_.has_spare && queue_.size(Priority::awaited) > 0;
  const std::size_t wanted =
      std::min(busy_ + queue_.size(), options_.workers + (may_use_spare ? 1 : 0));
  while (threads_.size() < wanted) {
    Threads started(1);
    started.front() = background_thread([this, self = started.begin()] { work(self); });
    threads_.splice(threads_.end(), started);
  }
  work_changed_.notify_all();
}

void Scheduler::work(Threads::iterator self) {
  std::unique_lock lock(mutex_);
  for (Batch batch = next_batch(lock); !batch.empty(); batch = next_batch(lock)) {
    const bool more_are_queued = queue_.has_more_for(*batch.front()->request.unit);
    ++busy_;
    lock.unlock();
    const BatchResults results = options_.run(batch, more_are_queued);
    lock.lock();
    --busy_;
    apply(batch, results);
    batch.clear();
  }
  if (stopping_) return;
  ended_.splice(ended_.end(), threads_, self);
  options_.shrink(threads_.size());
}

// Empty when the thread should end.
Batch Scheduler::next_batch(std::unique_lock<std::mutex>& lock) {
  const auto idle_since = Clock::now();
  while (!stopping_) {
    const Priority lowest = busy_ < options_.workers ? Priority::prefetch : Priority::awaited;
    if (Batch batch = queue_.take(options_.workers, lowest); !batch.empty()) return batch;
    if (queue_.size() > 0 && busy_ < options_.workers) {
      work_changed_.wait_for(lock, kPostponedPoll);
      continue;
    }
    const auto end =
        idle_since + options_.idle_time * (threads_.size() == 1 ? kLastThreadIdleFactor : 1);
    if (Clock::now() >= end) break;
    work_changed_.wait_until(lock, end);
  }
  return {};
}

void Scheduler::apply(const Batch& batch, const BatchResults& results) {
  for (const auto& pending : batch) {
    queue_.release(*pending);
    if (pending->done) continue;  // cancelled meanwhile
    const RequestResult& result = results.at(pending);
    if (const auto* retry = std::get_if<Retry>(&result)) {
      pending->batch_size = retry->batch_size.value_or(pending->batch_size);
      pending->not_before = Clock::now() + retry->delay;
      if (retry->delay > 0ms && !pending->waiting_since) pending->waiting_since = Clock::now();
      queue_.push(pending);
      continue;
    }
    if (const auto* served = std::get_if<Served>(&result)) pending->served = *served;
    if (const auto* failed = std::get_if<Failed>(&result)) pending->error = failed->error;
    unfinished_.erase(identity_of(*pending));
    pending->done = true;
  }
  request_done_.notify_all();
  if (queue_.size() > 0) work_changed_.notify_all();
}

}  // namespace cukiln::compile
