#include "compile/batch_runner.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "support/encoding.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;
using Outcome = Reply::Outcome;

// After this, the other process is taken to be stopped, and compiling twice is the lesser harm.
constexpr auto kMaxWaitForOthers = 30s;

Order order_for(const Batch& batch, const Toolchain& toolchain, bool more_are_queued) {
  const Unit& unit = *batch.front()->request.unit;
  Order order{toolchain, unit.recipe, {}, unit.snapshot->files(), more_are_queued};
  for (const auto& job : batch) {
    order.names.insert(order.names.end(), job->request.names.begin(), job->request.names.end());
    order.expect_more = order.expect_more || job->expect_more;
  }
  return order;
}

// Suspects are tried alone, so that each gets its own log. With none, the batch is halved.
void plan_retries(const Batch& batch, const Reply& reply) {
  const std::size_t innocent = batch.size() - reply.suspects.size();
  for (const auto& job : batch) {
    const bool is_suspect = reply.outcome == Outcome::worker_lost ||
                            std::ranges::count(reply.suspects, job->request.names.front()) > 0;
    job->batch_size = is_suspect ? 1 : reply.suspects.empty() ? (innocent + 1) / 2 : innocent;
  }
}

std::exception_ptr error_for(const Request& request, const Reply& reply) {
  const std::string summary = formatted("cannot compile {}", request.label());
  const std::string message = formatted("{}: {}", summary, reply.message);
  if (reply.outcome == Outcome::bad_argument)
    return std::make_exception_ptr(ArgumentError(message));
  if (reply.outcome == Outcome::unavailable)
    return std::make_exception_ptr(UnavailableError(message));
  return std::make_exception_ptr(CompileError(summary, reply.message));
}

}  // namespace

// The right to make entries: among this machine's processes, and then among a cluster's.
class BatchRunner::Turns {
 public:
  Turns(const store::DiskStore* disk, store::RemoteStore* remote)
      : locks_(disk != nullptr ? disk->locks() : std::nullopt) {
    if (remote != nullptr) leases_.emplace(*remote, kMaxWaitForOthers);
  }

  bool try_take(const Digest& key) {
    return (!locks_ || locks_->try_lock(key)) && (!leases_ || leases_->try_take(key));
  }

 private:
  std::optional<store::LockFile> locks_;
  std::optional<store::RemoteStore::Leases> leases_;
};

void BatchRunner::run(const Batch& batch, bool more_are_queued) const try {
  Turns turns(cache.disk(), remote);
  const Batch ours = claim(batch, turns);
  if (ours.empty()) return;

  const Request& first = ours.front()->request;
  if (const auto bar = bar_to_compiling(first.unit->recipe)) {
    for (const auto& job : ours) serve_or_refuse(*job, *bar);
    return;
  }
  const auto start = Clock::now();
  Reply reply = workers.build(order_for(ours, toolchain, more_are_queued), first.unit->key);
  log.debug("compiling {} and {} more took {:.0f} ms", first.label(), ours.size() - 1,
            std::chrono::duration<double, std::milli>(Clock::now() - start).count());

  const bool may_be_one_name = reply.outcome == Outcome::worker_lost ||
                               (reply.outcome == Outcome::rejected && !reply.source_is_bad);
  if (ours.size() > 1 && reply.names_interfere) {
    for (const auto& job : ours) job->batch_size = 1;
  } else if (reply.outcome == Outcome::built) {
    deliver(ours, std::move(reply));
  } else if (ours.size() > 1 && may_be_one_name) {
    plan_retries(ours, reply);
  } else {
    fail(ours, reply);
  }
} catch (...) {
  for (const auto& job : batch) job->error = std::current_exception();
}

// The jobs that no other process is compiling or has just compiled. The rest do not wait here,
// where they would hold up other entries, but go back in the queue.
Batch BatchRunner::claim(const Batch& batch, Turns& turns) const {
  const auto now = Clock::now();
  Batch ours;
  for (const auto& job : batch) {
    // The turn comes first, or another could publish and leave between the two.
    const bool has_turn = turns.try_take(job->request.key);
    if (!has_turn && !job->waiting_since) job->waiting_since = now;
    auto hit = cache.find(job->request, ArtifactCache::Attempt::again);
    if (!hit && remote != nullptr) hit = cache.fetch(job->request, *remote);
    if (hit) {
      job->served = std::move(*hit);
    } else if (has_turn || now - job->waiting_since.value_or(now) >= kMaxWaitForOthers) {
      ours.push_back(job);
    } else {
      job->not_before = Clock::now() + (remote != nullptr ? 50ms : 10ms);
    }
  }
  return ours;
}

std::optional<std::string> BatchRunner::bar_to_compiling(const Recipe& recipe) const {
  if (!settings.may_compile) return "CUKILN_COMPILE is never";
  if (toolchain.nvrtc.empty() && !recipe.is_ptx) return missing_nvrtc_advice(settings);
  return std::nullopt;
}

void BatchRunner::serve_or_refuse(PendingRequest& job, const std::string& bar) const {
  std::string why_not;
  if (auto served = cache.find_runnable(job.request, why_not)) {
    job.served = std::move(*served);
    return;
  }
  if (!why_not.empty()) why_not += ", and ";
  job.error = std::make_exception_ptr(
      UnavailableError(formatted("cannot compile {}: {}{}", job.request.label(), why_not, bar)));
}

void BatchRunner::deliver(const Batch& batch, Reply reply) const {
  auto artifact = std::make_shared<Artifact>(decode<Artifact>(reply.artifact).value());
  artifact->id = digest_of(reply.artifact);
  if (!batch.front()->request.unit->snapshot->adopt(*artifact, std::move(reply.files))) return;
  if (!artifact->is_reproducible) {
    log.debug("{} is not stored: it depends on the time, or its headers could not be tracked",
              batch.front()->request.label());
  }
  std::vector<Request> requests;
  for (const auto& job : batch) {
    requests.push_back(job->request);
    job->served = {artifact, Origin::compiler};
  }
  cache.publish(requests, artifact, reply.artifact, remote);
  counters.compiled += batch.size();
}

void BatchRunner::fail(const Batch& batch, const Reply& reply) const {
  for (const auto& job : batch) job->error = error_for(job->request, reply);
  counters.failed += batch.size();
}

}  // namespace cukiln::compile
