#include "compile/compiler.hpp"

#include <unistd.h>

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "compile/batch_runner.hpp"
#include "compile/scheduler.hpp"
#include "compile/worker_pool.hpp"
#include "request/names.hpp"
#include "store/remote_store.hpp"
#include "support/encoding.hpp"
#include "support/machine.hpp"

namespace cukiln::compile {
namespace {

std::size_t workers_that_fit() {
  const Capacity capacity = usable_capacity();
  return std::clamp<std::uint64_t>(memory_for_workers(capacity) / WorkerPool::kUsualBytes, 1,
                                   capacity.cores);
}

// `-I /usr/local/cuda/include` is a link to the toolkit's own folder. Its headers are not the
// user's, which a pack would look for on a machine that has no toolkit.
void respell_toolkit_folders(Recipe& recipe, const Toolchain& toolchain) {
  for (auto& folder : recipe.include_dirs) {
    for (const auto& known : toolchain.include_dirs) {
      if (std::error_code missing; std::filesystem::equivalent(folder, known, missing)) {
        folder = known;
      }
    }
  }
}

std::string line_mark_for(const std::string& path) {
  return formatted("#line 1 \"{}\"\n", replaced(replaced(path, "\\", "\\\\"), "\"", "\\\""));
}

}  // namespace

// The threads, workers and connection of one process. A forked child has none of them, and starts
// its own.
struct Compiler::ProcessState {
  explicit ProcessState(Compiler& compiler)
      : remote(compiler.settings_.remote
                   ? std::make_unique<store::RemoteStore>(*compiler.settings_.remote, compiler.log_)
                   : nullptr),
        workers(compiler.settings_, compiler.log_, compiler.counters_),
        runner{compiler.settings_, *compiler.toolchain_, compiler.cache_, remote.get(), workers,
               compiler.log_,      compiler.counters_},
        scheduler({.workers = compiler.settings_.workers ? *compiler.settings_.workers
                                                         : workers_that_fit(),
                   .has_spare = !compiler.settings_.workers,
                   .idle_time = compiler.settings_.worker_idle_time,
                   .run = [this](const Batch& batch, bool more) { return runner.run(batch, more); },
                   .shrink = [this](std::size_t count) { workers.shrink_to(count); }}) {}
  ~ProcessState() { workers.cancel(); }

  const pid_t process = ::getpid();
  std::unique_ptr<store::RemoteStore> remote;
  WorkerPool workers;
  BatchRunner runner;
  Scheduler scheduler;
  ProcessState* inherited = nullptr;  // a parent's, whose threads do not exist here to be joined
};

Compiler::Compiler(Settings settings, LogCallback log)
    : settings_(std::move(settings)),
      log_(settings_.log_level, std::move(log)),
      cache_(settings_, log_, counters_) {
  if (!settings_.record.empty()) recorder_.emplace(settings_.record, log_);
}

Compiler::~Compiler() {
  if (process_state_ && process_state_->process != ::getpid())
    static_cast<void>(process_state_.release());
}

std::shared_ptr<const Unit> Compiler::unit_for(Recipe recipe) {
  Recipe given = recipe;
  respell_toolkit_folders(recipe, toolchain());
  if (recipe.wants_debug_info()) expose_texts(recipe);
  return std::make_shared<Unit>(std::move(given), std::move(recipe), toolchain(),
                                std::make_shared<Snapshot>());
}

std::shared_ptr<const Unit> Compiler::unit_for(const Unit& unit, std::string arch) {
  Recipe recipe = unit.recipe;
  recipe.arch = std::move(arch);
  return std::make_shared<Unit>(unit.given, std::move(recipe), toolchain(), unit.snapshot);
}

Batch Compiler::start(const std::vector<Request>& requests, Priority priority) {
  Batch batch;
  Batch misses;
  for (const Request& request : requests) {
    const auto& pending = batch.emplace_back(std::make_shared<PendingRequest>(request));
    if (auto hit = cache_.find(request)) {
      pending->served = std::move(*hit);
      pending->done = true;
    } else {
      pending->expect_more = priority != Priority::prefetch && !request.names.empty();
      pending->is_cxx20 = std::ranges::any_of(request.names, needs_cxx20);
      misses.push_back(pending);
    }
  }
  if (misses.empty()) return batch;

  const Batch ours = misses;
  process_state().scheduler.submit(misses, priority);
  for (std::size_t at = 0, miss = 0; miss < ours.size(); ++at) {
    if (batch[at] == ours[miss]) batch[at] = misses[miss++];
  }
  return batch;
}

void Compiler::withdraw(const std::shared_ptr<PendingRequest>& pending) {
  if (!pending->done) process_state().scheduler.withdraw(pending);
}

void Compiler::wait_for(const std::shared_ptr<PendingRequest>& pending,
                        const std::atomic<bool>& stop) {
  if (pending->done) return;
  pending->is_awaited = true;
  process_state().scheduler.promote(pending, Priority::awaited);
  wait_until([&] { return pending->done || stop; });
}

void Compiler::wait_until(const std::function<bool()>& ready) {
  constexpr std::chrono::milliseconds kCallbackInterval(40);
  while (!ready()) {
    if (while_waiting_) while_waiting_();
    process_state().scheduler.wait(ready, kCallbackInterval);
  }
}

Served Compiler::finish(std::shared_ptr<PendingRequest> pending) {
  pending = in_this_process(std::move(pending));
  try {
    wait_for(pending, false);
  } catch (...) {
    withdraw(pending);
    throw;
  }
  if (pending->error) std::rethrow_exception(pending->error);
  if (recorder_) recorder_->note(pending->request);
  return pending->served;
}

void Compiler::await(const Batch& batch, const std::function<void(std::size_t)>& progress) try {
  const auto count_done = [&] {
    return static_cast<std::size_t>(
        std::ranges::count_if(batch, [](const auto& pending) { return pending->done.load(); }));
  };
  for (std::size_t done = count_done();; done = count_done()) {
    if (progress) progress(done);
    if (done == batch.size()) return;
    wait_until([&] { return count_done() > done; });
  }
} catch (...) {
  for (const auto& pending : batch) withdraw(pending);
  throw;
}

std::shared_ptr<PendingRequest> Compiler::in_this_process(std::shared_ptr<PendingRequest> pending) {
  if (pending->done || pending->scheduler == &process_state().scheduler) return pending;
  return start({pending->request}, Priority::background).front();
}

JitStats Compiler::stats() const {
  return {counters_.compiled,      counters_.failed,          counters_.memory_hits,
          counters_.disk_hits,     counters_.remote_hits,     counters_.pack_hits,
          counters_.stale_entries, counters_.damaged_entries, counters_.workers};
}

const Toolchain& Compiler::toolchain() {
  if (const std::lock_guard lock(mutex_); toolchain_) return *toolchain_;
  Toolchain found = find_toolchain(settings_);  // not under the lock, since it may load the driver
  const std::lock_guard lock(mutex_);
  if (!toolchain_) toolchain_ = std::move(found);
  return *toolchain_;
}

Compiler::ProcessState& Compiler::process_state() {
  const std::lock_guard lock(mutex_);
  if (!process_state_ || process_state_->process != ::getpid()) {
    auto fresh = std::make_unique<ProcessState>(*this);
    fresh->inherited = process_state_.release();
    process_state_ = std::move(fresh);
    counters_.workers = 0;
  }
  return *process_state_;
}

void Compiler::expose_texts(Recipe& recipe) const {
  const std::string file_name = std::filesystem::path(recipe.name).filename();
  std::vector<Header> files;
  if (!recipe.is_file) files.push_back({file_name, recipe.code});
  for (const auto& header : recipe.headers) files.push_back({header.name, header.code});
  if (files.empty()) return;

  const Digest key = digest_of(encode(file_name, recipe.code, recipe.headers));
  const auto folder =
      cache_.disk() != nullptr ? cache_.disk()->keep_source(key, files) : std::nullopt;
  if (!folder) {
    return log_.warn(formatted("with no disk cache, debuggers will not find {}", files[0].name));
  }
  // A name with a folder in it stays, since that is where its includes are looked for.
  if (!recipe.is_file && (recipe.is_ptx || recipe.name == file_name)) {
    recipe.name = *folder / file_name;
  } else if (!recipe.is_file) {
    recipe.code.insert(0, line_mark_for(*folder / file_name));
  }
  for (auto& header : recipe.headers) header.code.insert(0, line_mark_for(*folder / header.name));
}

}  // namespace cukiln::compile
