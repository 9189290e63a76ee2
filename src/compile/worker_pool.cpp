#include "compile/worker_pool.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "compile/worker_process.hpp"
#include "support/encoding.hpp"
#include "support/lru_map.hpp"
#include "support/trace.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;

// NVRTC keeps a little from every compile, so a worker is replaced when it has grown.
constexpr std::uint64_t kMaxIdleBytes = std::uint64_t{1} << 30;
constexpr int kMaxOrders = 500;

Reply lost(std::string why) { return Reply::failure(Reply::Outcome::worker_lost, std::move(why)); }

}  // namespace

struct WorkerPool::Worker {
  Worker(std::unique_ptr<ChildProcess> its_process, Counters& its_counters)
      : process(std::move(its_process)), counters(its_counters) {
    ++counters.workers;
  }
  ~Worker() { --counters.workers; }

  std::unique_ptr<ChildProcess> process;
  Counters& counters;
  LruMap<Digest, bool> affinities{2};
  int orders = 0;
};

WorkerPool::WorkerPool(const Settings& settings, const Logger& log, Counters& counters)
    : settings_(settings), log_(log), counters_(counters) {}

WorkerPool::~WorkerPool() = default;

Reply WorkerPool::build(const Order& order, const Digest& affinity,
                        const std::function<bool()>& is_cancelled) try {
  const TraceRange range("compile");
  auto worker = take_idle(affinity);
  if (!worker) {
    WorkerProcess started = start_worker(settings_);
    worker = std::make_unique<Worker>(std::move(started.process), counters_);
    log_.debug("started {}", started.program.string());
  }

  worker->process->channel().send(encode(order));
  Reply reply = await_reply(*worker->process, is_cancelled);
  if (reply.outcome != Reply::Outcome::worker_lost && ++worker->orders < kMaxOrders &&
      worker->process->resident_bytes() <
          std::min(kMaxIdleBytes, settings_.compile_memory_bytes / 2)) {
    worker->affinities.put(affinity, true);
    const std::lock_guard lock(mutex_);
    idle_.push_front(std::move(worker));
  }
  return reply;
} catch (const UnavailableError& error) {
  return Reply::failure(Reply::Outcome::unavailable, error.what());
}

void WorkerPool::shrink_to(std::size_t count) {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty() && counters_.workers > count) idle_.pop_back();
}

std::unique_ptr<WorkerPool::Worker> WorkerPool::take_idle(const Digest& affinity) {
  const std::lock_guard lock(mutex_);
  idle_.remove_if(
      [](const auto& worker) { return worker->process->channel().wait_for_hang_up(0ms); });
  if (idle_.empty()) return nullptr;
  auto chosen = std::ranges::find_if(
      idle_, [&](const auto& worker) { return worker->affinities.find(affinity) != nullptr; });
  if (chosen == idle_.end()) --chosen;  // the one whose precompiled headers are least wanted
  auto worker = std::move(*chosen);
  idle_.erase(chosen);
  return worker;
}

Reply WorkerPool::await_reply(ChildProcess& worker,
                              const std::function<bool()>& is_cancelled) const {
  const auto start = std::chrono::steady_clock::now();
  while (!worker.channel().wait(std::min(20ms, settings_.compile_timeout))) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (cancelled_ || is_cancelled()) return lost("the compile was cancelled");
    if (elapsed >= settings_.compile_timeout) {
      return lost(formatted("the compiler passed its time limit of {} s",
                            std::chrono::duration<double>(settings_.compile_timeout).count()));
    }
    if (worker.resident_bytes() > settings_.compile_memory_bytes) {
      return lost(formatted("the compiler passed its memory limit of {}",
                            readable_size(settings_.compile_memory_bytes)));
    }
  }
  if (auto reply = decode<Reply>(worker.channel().receive().value_or(""))) return std::move(*reply);
  return lost(formatted("the compiler crashed ({})", worker.stop()));
}

}  // namespace cukiln::compile
