#include "compile/worker_pool.hpp"

#include <algorithm>
#include <bit>
#include <cukiln/error.hpp>
#include <utility>

#include "compile/worker_process.hpp"
#include "support/encoding.hpp"
#include "support/trace.hpp"

namespace cukiln::compile {
namespace {

using namespace std::chrono_literals;

// NVRTC keeps a little from every compile, so a worker is replaced when it has grown. One that
// has given back the memory of a CUTLASS GEMM stays well below this.
constexpr std::uint64_t kMaxIdleBytes = std::uint64_t{2} << 30;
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
  std::uint64_t idle_bytes = 0;
};

WorkerPool::WorkerPool(const Settings& settings, const Logger& log, Counters& counters)
    : settings_(settings),
      log_(log),
      counters_(counters),
      share_(PoolTable::default_path(), usable_capacity(), !settings.workers) {}

WorkerPool::~WorkerPool() = default;

Reply WorkerPool::build(const Order& order, const Digest& affinity,
                        const std::function<bool()>& is_cancelled,
                        const std::function<bool()>& is_awaited) try {
  const TraceRange range("compile");
  while (true) {
    MachineShare::Slot slot(share_);
    while (!slot.try_start(expected_bytes(order), is_awaited())) {
      if (cancelled_ || is_cancelled()) return lost("the compile was cancelled");
      keep_one_idle();
    }
    if (auto reply = run(order, affinity, slot, is_cancelled)) return std::move(*reply);
    log_.debug("memory ran short, so a compile of {} will start again", order.recipe.name);
    keep_one_idle();
  }
} catch (const UnavailableError& error) {
  return Reply::failure(Reply::Outcome::unavailable, error.what());
}

std::optional<Reply> WorkerPool::run(const Order& order, const Digest& affinity,
                                     MachineShare::Slot& slot,
                                     const std::function<bool()>& is_cancelled) {
  auto worker = take_idle(affinity);
  if (!worker) {
    WorkerProcess started = start_worker(settings_);
    worker = std::make_unique<Worker>(std::move(started.process), counters_);
    log_.debug("started {}", started.program.string());
  }

  worker->process->channel().send(encode(order));
  auto reply = await_reply(*worker->process, order, slot, is_cancelled);
  if (!reply || reply->outcome == Reply::Outcome::worker_lost) return reply;
  worker->idle_bytes = worker->process->resident_bytes();
  if (++worker->orders < kMaxOrders &&
      worker->idle_bytes < std::min(kMaxIdleBytes, settings_.compile_memory_bytes / 2)) {
    worker->affinities.put(affinity, true);
    slot.may_continue(0);  // From here on it counts as idle.
    const std::lock_guard lock(mutex_);
    idle_.push_front(std::move(worker));
    report_idle();
  }
  if (counters_.workers > 1 && share_.others_are_waiting()) keep_one_idle();
  return reply;
}

std::uint64_t WorkerPool::expected_bytes(const Order& order) {
  const std::lock_guard lock(mutex_);
  const std::uint64_t* peak = peak_bytes_.find(digest_of(order.recipe.name));
  return std::max(peak != nullptr ? *peak : 0, kUsualBytes);
}

void WorkerPool::expect_bytes(const Order& order, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  peak_bytes_.put(digest_of(order.recipe.name), bytes);
}

void WorkerPool::shrink_to(std::size_t count) {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty() && counters_.workers > count) idle_.pop_back();
  report_idle();
}

void WorkerPool::keep_one_idle() {
  std::list<std::unique_ptr<Worker>> ended;  // They are waited for once the mutex is free.
  const std::lock_guard lock(mutex_);
  if (idle_.size() <= 1) return;
  ended.splice(ended.end(), idle_, std::next(idle_.begin()), idle_.end());
  report_idle();
}

void WorkerPool::report_idle() {
  std::uint64_t bytes = 0;
  for (const auto& worker : idle_) bytes += worker->idle_bytes;
  share_.set_idle_bytes(bytes);
}

std::unique_ptr<WorkerPool::Worker> WorkerPool::take_idle(const Digest& affinity) {
  const std::lock_guard lock(mutex_);
  idle_.remove_if(
      [](const auto& worker) { return worker->process->channel().wait_for_hang_up(0ms); });
  auto chosen = std::ranges::find_if(
      idle_, [&](const auto& worker) { return worker->affinities.find(affinity) != nullptr; });
  if (chosen == idle_.end()) {
    // The one that has least to lose: the smallest, and of about equal ones the longest idle.
    chosen = idle_.begin();
    for (auto it = idle_.begin(); it != idle_.end(); ++it) {
      if (std::bit_width((*it)->idle_bytes) <= std::bit_width((*chosen)->idle_bytes)) chosen = it;
    }
  }
  std::unique_ptr<Worker> worker;
  if (chosen != idle_.end()) {
    worker = std::move(*chosen);
    idle_.erase(chosen);
  }
  report_idle();
  return worker;
}

std::optional<Reply> WorkerPool::await_reply(ChildProcess& worker, const Order& order,
                                             MachineShare::Slot& slot,
                                             const std::function<bool()>& is_cancelled) {
  const auto start = std::chrono::steady_clock::now();
  std::uint64_t peak = 0;
  while (!worker.channel().wait(std::min(20ms, settings_.compile_timeout))) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (cancelled_ || is_cancelled()) return lost("the compile was cancelled");
    if (elapsed >= settings_.compile_timeout) {
      return lost(formatted("the compiler passed its time limit of {} s",
                            std::chrono::duration<double>(settings_.compile_timeout).count()));
    }
    const std::uint64_t resident = worker.resident_bytes();
    if (resident > settings_.compile_memory_bytes) {
      return lost(formatted("the compiler passed its memory limit of {}",
                            readable_size(settings_.compile_memory_bytes)));
    }
    peak = std::max(peak, resident);
    if (peak > expected_bytes(order)) expect_bytes(order, peak);
    if (!slot.may_continue(resident)) return std::nullopt;
  }
  expect_bytes(order, peak);
  if (auto reply = decode<Reply>(worker.channel().receive().value_or(""))) return reply;
  return lost(formatted("the compiler crashed ({})", worker.stop()));
}

}  // namespace cukiln::compile
