#include "compile/worker_pool.hpp"

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "support/child_process.hpp"
#include "support/encoding.hpp"
#include "support/trace.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;

// NVRTC keeps a little from every compile, so a worker is replaced when it has grown.
constexpr std::uint64_t kMaxIdleBytes = std::uint64_t{1} << 30;
constexpr int kMaxOrders = 500;

Reply lost(std::string why) { return Reply::failure(Reply::Outcome::worker_lost, std::move(why)); }

// NVRTC's first compile takes over these signals.
class SignalKeeper {
 public:
  explicit SignalKeeper(int number) : number_(number) { ::sigaction(number_, nullptr, &action_); }
  SignalKeeper(const SignalKeeper&) = delete;
  SignalKeeper& operator=(const SignalKeeper&) = delete;
  ~SignalKeeper() { ::sigaction(number_, &action_, nullptr); }

 private:
  int number_;
  struct sigaction action_ {};
};

}  // namespace

class WorkerPool::Worker : public ChildProcess {
 public:
  Worker(const std::string& program, Counters& counters)
      : ChildProcess({program}), counters_(counters) {
    ++counters_.workers;
  }
  ~Worker() { --counters_.workers; }

  LruMap<Digest, bool> affinities{2};
  int orders = 0;

 private:
  Counters& counters_;
};

WorkerPool::WorkerPool(const Settings& settings, const Logger& log, Counters& counters)
    : settings_(settings), log_(log), counters_(counters) {}

WorkerPool::~WorkerPool() = default;

Reply WorkerPool::build(const Order& order, const Digest& affinity) {
  const TraceRange range("compile");
  auto worker = take_idle(affinity);
  if (!worker) worker = start_worker();
  if (!worker) return build_in_process(order);

  worker->channel().send(encode(order));
  Reply reply = await_reply(*worker);
  if (reply.outcome != Reply::Outcome::worker_lost && ++worker->orders < kMaxOrders &&
      worker->resident_bytes() < std::min(kMaxIdleBytes, settings_.compile_memory_bytes / 2)) {
    worker->affinities.put(affinity, true);
    const std::lock_guard lock(mutex_);
    idle_.push_front(std::move(worker));
  }
  return reply;
}

void WorkerPool::shrink_to(std::size_t count) {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty() && counters_.workers > count) idle_.pop_back();
}

std::unique_ptr<WorkerPool::Worker> WorkerPool::take_idle(const Digest& affinity) {
  const std::lock_guard lock(mutex_);
  idle_.remove_if([](const auto& worker) { return worker->channel().wait_for_hang_up(0ms); });
  if (idle_.empty()) return nullptr;
  auto chosen = std::ranges::find_if(
      idle_, [&](const auto& worker) { return worker->affinities.find(affinity) != nullptr; });
  if (chosen == idle_.end()) --chosen;  // the one whose precompiled headers are least wanted
  auto worker = std::move(*chosen);
  idle_.erase(chosen);
  return worker;
}

std::unique_ptr<WorkerPool::Worker> WorkerPool::start_worker() try {
  const std::string program = find_worker(settings_);
  if (program.empty()) throw std::runtime_error("cukiln-worker was not found");
  auto worker = std::make_unique<Worker>(program, counters_);
  if (!worker->channel().wait(30s) || worker->channel().receive() != worker_greeting()) {
    throw std::runtime_error(formatted("{} did not answer as {}", program, worker_greeting()));
  }
  log_.debug("started {}", program);
  return worker;
} catch (const std::runtime_error& error) {
  if (!warned_.exchange(true)) {
    log_.warn(
        formatted("compiling in this process, with no limits and no disk cache: {}", error.what()));
  }
  return nullptr;
}

Reply WorkerPool::await_reply(Worker& worker) const {
  const auto start = std::chrono::steady_clock::now();
  while (!worker.channel().wait(std::min(20ms, settings_.compile_timeout))) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (cancelled_) return lost("the compile was cancelled");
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

Reply WorkerPool::build_in_process(const Order& order) {
  const std::lock_guard lock(in_process_mutex_);
  if (cancelled_) return lost("the compile was cancelled");
  const SignalKeeper interrupt(SIGINT);
  const SignalKeeper terminate(SIGTERM);
  Reply reply;
  run_on_large_stack([&] { reply = in_process_.build(order); });
  return reply;
}

}  // namespace cukiln::compile
