#include "compile/scheduler.hpp"

#include <algorithm>

#include "support/threads.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;

constexpr auto kPostponedPoll = 10ms;
constexpr int kLastThreadPatience = 6;  // it has the precompiled headers that are most wanted

auto identity_of(const PendingRequest& job) {
  return std::pair<const Snapshot*, Digest>(job.request.unit->snapshot.get(), job.request.key);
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

void Scheduler::submit(Batch& jobs, Priority priority) {
  const std::lock_guard lock(mutex_);
  const std::size_t batch_size =
      priority == Priority::prefetch ? batch_size_for(jobs.size(), options_.workers) : 0;
  for (auto& job : jobs) {
    const auto [twin, is_new] = unfinished_.try_emplace(identity_of(*job), job);
    job = twin->second;
    if (is_new) {
      job->scheduler = this;
      job->priority = priority;
      job->batch_size = batch_size;
      queue_.push(job);
    } else {
      queue_.promote(job, priority);
    }
  }
  start_threads();
}

void Scheduler::promote(const std::shared_ptr<PendingRequest>& job, Priority priority) {
  const std::lock_guard lock(mutex_);
  queue_.promote(job, priority);
  start_threads();
}

void Scheduler::wait(const std::function<bool()>& ready) {
  std::unique_lock lock(mutex_);
  job_done_.wait(lock, ready);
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
    options_.run(batch, more_are_queued);
    lock.lock();
    --busy_;
    settle(batch);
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
        idle_since + options_.idle_time * (threads_.size() == 1 ? kLastThreadPatience : 1);
    if (Clock::now() >= end) break;
    work_changed_.wait_until(lock, end);
  }
  return {};
}

void Scheduler::settle(const Batch& batch) {
  for (const auto& job : batch) {
    queue_.release(*job);
    if (job->served.artifact || job->error) {
      unfinished_.erase(identity_of(*job));
      job->done = true;
    } else {
      queue_.push(job);
    }
  }
  job_done_.notify_all();
  if (queue_.size() > 0) work_changed_.notify_all();
}

}  // namespace cukiln::compile
