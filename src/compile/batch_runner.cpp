#include "compile/batch_runner.hpp"

#include <algorithm>
#include <array>
#include <cukiln/error.hpp>

#include "config/toolchain.hpp"
#include "support/encoding.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;
using Outcome = Reply::Outcome;

// After this, the other process is taken to be stopped, and compiling twice is the lesser harm.
constexpr auto kMaxWaitForOthers = 30s;

// The right to make entries: among this machine's processes, and then among a cluster's.
class TurnsInStores {
 public:
  TurnsInStores(const store::Store* disk, const store::Store* remote)
      : stores_{disk != nullptr ? disk->turns() : nullptr,
                remote != nullptr ? remote->turns() : nullptr} {}

  bool try_take(const PendingRequest& pending) {
    const auto take = [&](const auto& turns) {
      return !turns || turns->try_take(pending.request.key);
    };
    return std::ranges::all_of(stores_, take) ||
           (pending.waiting_since && Clock::now() - *pending.waiting_since >= kMaxWaitForOthers);
  }

 private:
  std::array<std::unique_ptr<store::Turns>, 2> stores_;
};

Order order_for(const Batch& batch, const Toolchain& toolchain, bool more_are_queued) {
  const Unit& unit = *batch.front()->request.unit;
  Order order{toolchain, unit.recipe, {}, unit.snapshot->files(), more_are_queued};
  for (const auto& pending : batch) {
    const auto& names = pending->request.names;
    order.names.insert(order.names.end(), names.begin(), names.end());
    order.expect_more = order.expect_more || pending->expect_more;
  }
  return order;
}

// For a batch of several that may have failed because of only some. The names that the log points
// at are tried alone, so that each gets its own log. If it points at none, the batch is halved.
std::optional<std::size_t> smaller_batch_for(const Request& request, const Reply& reply,
                                             std::size_t batch_size) {
  if (batch_size == 1) return std::nullopt;
  if (reply.names_interfere || reply.outcome == Outcome::worker_lost) return 1;
  if (reply.outcome != Outcome::rejected || reply.source_is_bad) return std::nullopt;
  if (reply.suspects.empty()) return (batch_size + 1) / 2;
  const bool is_suspect = std::ranges::count(reply.suspects, request.names.front()) > 0;
  return is_suspect ? 1 : batch_size - reply.suspects.size();
}

template <class Exception, class... Args>
Failed failed_with(const Args&... args) {
  return {std::make_exception_ptr(Exception(args...))};
}

}  // namespace

BatchResults BatchRunner::run(const Batch& batch, bool more_are_queued) const try {
  BatchResults results;
  TurnsInStores turns(cache.disk(), remote);
  Batch ours;
  for (const auto& pending : batch) {
    // The turn comes first, or another could publish and leave between the two.
    const bool has_turn = turns.try_take(*pending);
    if (auto hit = cache.find_again(pending->request, remote)) {
      results[pending] = std::move(*hit);
    } else if (has_turn) {
      ours.push_back(pending);
    } else {  // waiting here would hold up the rest of the batch
      results[pending] = Retry{.delay = remote != nullptr ? 50ms : 10ms};
    }
  }
  if (ours.empty()) return results;

  Reply reply = compile(ours, more_are_queued);
  // One request for several names asks for them to share a module.
  if (reply.outcome == Outcome::built && (ours.size() == 1 || !reply.names_interfere)) {
    const RequestResult published = publish(ours, std::move(reply));
    for (const auto& pending : ours) results[pending] = published;
  } else if (!is_cancelled(ours)) {
    ours.front()->request.unit->snapshot->note_failure(reply.files);
    for (const auto& pending : ours) {
      results[pending] = without_artifact(pending->request, reply, ours.size());
    }
  }
  return results;
} catch (...) {
  BatchResults results;
  for (const auto& pending : batch) results[pending] = Failed{std::current_exception()};
  return results;
}

Reply BatchRunner::compile(const Batch& batch, bool more_are_queued) const {
  const Request& first = batch.front()->request;
  if (!settings.may_compile) {
    return Reply::failure(Outcome::unavailable,
                          "CUKILN_COMPILE is never, or JitOptions::may_compile is false");
  }
  if (toolchain.nvrtc.empty() && !first.unit->recipe.is_ptx) {
    return Reply::failure(Outcome::unavailable, missing_nvrtc_advice(settings));
  }
  const auto start = Clock::now();
  Order order = order_for(batch, toolchain, more_are_queued);
  if (const auto& disk = settings.disk)
    order.cache = {disk->folder, disk->max_bytes, disk->is_default};
  const auto is_awaited = [&] {
    return std::ranges::any_of(batch, [](const auto& it) { return it->is_awaited.load(); });
  };
  Reply reply = workers.build(
      order, first.unit->key, [&] { return is_cancelled(batch); }, is_awaited);
  for (const auto& note : reply.notes) log.write(LogLevel::info, note);
  log.debug("compiling {} and {} more took {:.0f} ms", first.label(), batch.size() - 1,
            std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  return reply;
}

RequestResult BatchRunner::publish(const Batch& batch, Reply reply) const {
  auto artifact = std::make_shared<Artifact>(decode<Artifact>(reply.artifact).value());
  artifact->id = digest_of(reply.artifact);
  if (!batch.front()->request.unit->snapshot->adopt(*artifact, std::move(reply.files))) {
    return Retry{};  // with the headers that the program's other kernels have seen meanwhile
  }
  std::vector<Request> requests;
  for (const auto& pending : batch) requests.push_back(pending->request);
  cache.publish(requests, artifact, reply.artifact, remote);
  counters.compiled += batch.size();
  return Served{std::move(artifact), Origin::compiler};
}

RequestResult BatchRunner::without_artifact(const Request& request, const Reply& reply,
                                            std::size_t batch_size) const {
  if (reply.outcome == Outcome::unavailable) return without_compiler(request, reply.message);
  if (const auto smaller = smaller_batch_for(request, reply, batch_size)) {
    return Retry{.batch_size = smaller};
  }
  ++counters.failed;
  const std::string summary = formatted("cannot compile {}", request.label());
  if (reply.outcome == Outcome::bad_argument) {
    return failed_with<ArgumentError>(formatted("{}: {}", summary, reply.message));
  }
  return failed_with<CompileError>(summary, reply.message);
}

RequestResult BatchRunner::without_compiler(const Request& request, const std::string& why) const {
  std::string why_not_cached;
  if (auto served = cache.find_runnable(request, why_not_cached)) return std::move(*served);
  if (!why_not_cached.empty()) why_not_cached += ", and ";
  return failed_with<UnavailableError>(
      formatted("cannot compile {}: {}{}", request.label(), why_not_cached, why));
}

}  // namespace cukiln::compile
