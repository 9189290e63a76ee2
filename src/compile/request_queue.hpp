#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cukiln/error.hpp>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "cache/request.hpp"
#include "compile/request_result.hpp"

namespace cukiln::compile {

using Clock = std::chrono::steady_clock;

enum class Priority { awaited, background, prefetch };

/// A request on its way to being served.
struct PendingRequest {
  explicit PendingRequest(Request its_request) : request(std::move(its_request)) {}

  const Request request;
  /// Once this is set, `served` or `error` is too, and neither changes again. It is set during the
  /// request's compile only if the request is cancelled.
  std::atomic<bool> done = false;
  Served served;
  std::exception_ptr error;
  /// A caller is blocked until it is done.
  std::atomic<bool> is_awaited = false;

  // The rest belongs to the scheduler.
  const void* scheduler = nullptr;
  /// The callers that submitted it and have not withdrawn.
  std::size_t callers = 0;
  Priority priority = Priority::prefetch;
  /// The size of the batch that it should go in. 0 leaves that to the length of the queue.
  std::size_t batch_size = 0;
  /// Its caller may well ask for more names of the same program, one at a time.
  bool expect_more = false;
  bool is_cxx20 = false;
  /// While another process compiles it: when to look again, and since when it has waited.
  Clock::time_point not_before;
  std::optional<Clock::time_point> waiting_since;
};

using Batch = std::vector<std::shared_ptr<PendingRequest>>;
/// One for each request of a batch, unless that was cancelled.
using BatchResults = std::map<std::shared_ptr<PendingRequest>, RequestResult>;

CancelledError cancellation_of(const Request& request);

/// For a batch that is running: nobody wants any of its results.
bool is_cancelled(const Batch& batch);

/// The size of equal batches that spread `names` over `workers`.
std::size_t batch_size_for(std::size_t names, std::size_t workers);

/// Decides what is compiled next, and with what. Not thread-safe.
class RequestQueue {
 public:
  void push(std::shared_ptr<PendingRequest> pending);
  void promote(const std::shared_ptr<PendingRequest>& pending, Priority priority);
  /// False if it was not in the queue.
  bool remove(const std::shared_ptr<PendingRequest>& pending);

  /// The first request that can start, with those that can share its compile. Until it is released,
  /// no request with the same key can start.
  Batch take(std::size_t workers, Priority lowest);
  void release(const PendingRequest& pending) { taken_.erase(pending.request.key); }

  std::size_t size() const;
  std::size_t size(Priority priority) const;
  bool has_more_for(const Unit& unit) const;

 private:
  using List = std::list<std::shared_ptr<PendingRequest>>;

  Batch take_from(List& list, List::iterator first, std::size_t workers);
  bool can_start(const PendingRequest& pending, Clock::time_point now) const;

  std::array<List, 3> lists_;  // by priority
  std::set<Digest> taken_;
};

}  // namespace cukiln::compile
