#include "compile/request_queue.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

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

CancelledError cancellation_of(const Request& request) {
  return CancelledError(formatted("the compile of {} was cancelled", request.label()));
}

bool is_cancelled(const Batch& batch) {
  return std::ranges::all_of(batch, [](const auto& pending) { return pending->done.load(); });
}

std::size_t batch_size_for(std::size_t names, std::size_t workers) {
  const std::size_t rounds = std::max<std::size_t>(divided_up(names, workers * kMaxBatch), 1);
  return std::max<std::size_t>(divided_up(names, workers * rounds), 1);
}

void RequestQueue::push(std::shared_ptr<PendingRequest> pending) {
  lists_.at(static_cast<std::size_t>(pending->priority)).push_back(std::move(pending));
}

void RequestQueue::promote(const std::shared_ptr<PendingRequest>& pending, Priority priority) {
  if (priority >= pending->priority) return;
  const bool was_queued = remove(pending);
  pending->priority = priority;
  if (!was_queued) return;
  if (pending->batch_size > 1) pending->batch_size = 0;
  push(pending);
}

bool RequestQueue::remove(const std::shared_ptr<PendingRequest>& pending) {
  return lists_.at(static_cast<std::size_t>(pending->priority)).remove(pending) > 0;
}

Batch RequestQueue::take(std::size_t workers, Priority lowest) {
  const auto now = Clock::now();
  for (std::size_t priority = 0; priority <= static_cast<std::size_t>(lowest); ++priority) {
    List& list = lists_.at(priority);
    const auto first =
        std::ranges::find_if(list, [&](auto& pending) { return can_start(*pending, now); });
    if (first != list.end()) return take_from(list, first, workers);
  }
  return {};
}

Batch RequestQueue::take_from(List& list, List::iterator first, std::size_t workers) {
  const auto now = Clock::now();
  std::size_t size = (*first)->batch_size;
  std::vector<List::iterator> peers{first};
  const std::size_t enough = size > 0 ? size : workers * kMaxBatch;
  for (auto pending = std::next(first); pending != list.end() && peers.size() < enough; ++pending) {
    if (can_share_compile(**first, **pending) && can_start(**pending, now))
      peers.push_back(pending);
  }
  if (size == 0) size = batch_size_for(peers.size(), workers);
  peers.resize(std::min(peers.size(), size));

  Batch batch;
  for (const auto& pending : peers) {
    taken_.insert((*pending)->request.key);
    batch.push_back(std::move(*pending));
    list.erase(pending);
  }
  return batch;
}

bool RequestQueue::can_start(const PendingRequest& pending, Clock::time_point now) const {
  return pending.not_before <= now && !taken_.contains(pending.request.key);
}

std::size_t RequestQueue::size() const {
  return lists_[0].size() + lists_[1].size() + lists_[2].size();
}

std::size_t RequestQueue::size(Priority priority) const {
  return lists_.at(static_cast<std::size_t>(priority)).size();
}

bool RequestQueue::has_more_for(const Unit& unit) const {
  return std::ranges::any_of(lists_, [&](const List& list) {
    return std::ranges::any_of(list,
                               [&](auto& pending) { return pending->request.unit.get() == &unit; });
  });
}

}  // namespace cukiln::compile
