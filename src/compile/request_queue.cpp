#include "compile/request_queue.hpp"

#include <algorithm>
#include <utility>

namespace cukiln::compile {
namespace {

// A larger batch saves little more, and keeps a worker from urgent work for longer.
constexpr std::size_t kMaxBatch = 32;

std::size_t divided_up(std::size_t count, std::size_t parts) { return (count + parts - 1) / parts; }

bool can_share_compile(const PendingRequest& a, const PendingRequest& b) {
  return a.request.unit == b.request.unit && a.request.names.size() == 1 &&
         b.request.names.size() == 1 && a.batch_size == b.batch_size && a.is_cxx20 == b.is_cxx20;
}

}  // namespace

std::size_t batch_size_for(std::size_t names, std::size_t workers) {
  const std::size_t rounds = std::max<std::size_t>(divided_up(names, workers * kMaxBatch), 1);
  return std::max<std::size_t>(divided_up(names, workers * rounds), 1);
}

void RequestQueue::push(std::shared_ptr<PendingRequest> job) {
  lines_.at(static_cast<std::size_t>(job->priority)).push_back(std::move(job));
}

void RequestQueue::promote(const std::shared_ptr<PendingRequest>& job, Priority priority) {
  if (priority >= job->priority) return;
  const bool was_queued = lines_.at(static_cast<std::size_t>(job->priority)).remove(job) > 0;
  job->priority = priority;
  if (!was_queued) return;
  if (job->batch_size > 1) job->batch_size = 0;
  push(job);
}

Batch RequestQueue::take(std::size_t workers, Priority lowest) {
  const auto now = Clock::now();
  for (std::size_t priority = 0; priority <= static_cast<std::size_t>(lowest); ++priority) {
    Line& line = lines_.at(priority);
    const auto first = std::ranges::find_if(line, [&](auto& job) { return can_start(*job, now); });
    if (first != line.end()) return take_from(line, first, workers);
  }
  return {};
}

Batch RequestQueue::take_from(Line& line, Line::iterator first, std::size_t workers) {
  const auto now = Clock::now();
  std::size_t size = (*first)->batch_size;
  std::vector<Line::iterator> peers{first};
  const std::size_t enough = size > 0 ? size : workers * kMaxBatch;
  for (auto job = std::next(first); job != line.end() && peers.size() < enough; ++job) {
    if (can_share_compile(**first, **job) && can_start(**job, now)) peers.push_back(job);
  }
  if (size == 0) size = batch_size_for(peers.size(), workers);
  peers.resize(std::min(peers.size(), size));

  Batch batch;
  for (const auto& job : peers) {
    taken_.insert((*job)->request.key);
    batch.push_back(std::move(*job));
    line.erase(job);
  }
  return batch;
}

bool RequestQueue::can_start(const PendingRequest& job, Clock::time_point now) const {
  return job.not_before <= now && !taken_.contains(job.request.key);
}

std::size_t RequestQueue::size() const {
  return lines_[0].size() + lines_[1].size() + lines_[2].size();
}

std::size_t RequestQueue::size(Priority priority) const {
  return lines_.at(static_cast<std::size_t>(priority)).size();
}

bool RequestQueue::has_more_for(const Unit& unit) const {
  return std::ranges::any_of(lines_, [&](const Line& line) {
    return std::ranges::any_of(line, [&](auto& job) { return job->request.unit.get() == &unit; });
  });
}

}  // namespace cukiln::compile
