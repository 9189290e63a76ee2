#pragma once

#include <atomic>
#include <cukiln/jit.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cache/artifact_cache.hpp"
#include "cache/counters.hpp"
#include "cache/record.hpp"
#include "cache/request.hpp"
#include "compile/request_queue.hpp"
#include "config/settings.hpp"
#include "config/toolchain.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// Request in, artifact out: the top of the compile layer. It is thread-safe, needs no GPU, and
/// goes on working in a forked child.
class Compiler {
 public:
  Compiler(Settings settings, LogCallback log);
  ~Compiler();

  /// With debug information, a recipe's texts are first written where a debugger can find them.
  std::shared_ptr<const Unit> unit_for(Recipe recipe);
  /// The same program for another GPU.
  std::shared_ptr<const Unit> unit_for(const Unit& unit, std::string arch);

  /// One `PendingRequest` for each request. Those that a cache can serve are done on return.
  Batch start(const std::vector<Request>& requests, Priority priority);

  /// Sets `JitOptions::while_waiting`, before any request is started.
  void call_while_waiting(std::function<void()> callback) { while_waiting_ = std::move(callback); }
  /// Empty if it is not set.
  const std::function<void()>& while_waiting() const { return while_waiting_; }

  /// Gives up a request from `start`, which is cancelled unless another caller wants it too.
  void withdraw(const std::shared_ptr<PendingRequest>& pending);

  /// Puts a request of this process first, and waits until it is done or `stop` is set.
  void wait_for(const std::shared_ptr<PendingRequest>& pending, const std::atomic<bool>& stop);

  /// Puts the request first, waits for it, and throws its error. If the wait is interrupted, the
  /// request is withdrawn.
  Served finish(std::shared_ptr<PendingRequest> pending);

  /// Waits for all the requests, without raising their priority, and reports how many are done
  /// whenever that grows. If the wait is interrupted, or `progress` throws, they are withdrawn.
  void await(const Batch& batch, const std::function<void(std::size_t)>& progress);

  /// What to watch in place of `pending`: itself, unless it was queued before a fork, in the
  /// parent. Then the request is started again here.
  std::shared_ptr<PendingRequest> in_this_process(std::shared_ptr<PendingRequest> pending);

  Served get(const Request& request) { return finish(start({request}, Priority::awaited).front()); }

  const Toolchain& toolchain();
  const Logger& log() const { return log_; }
  JitStats stats() const;

 private:
  struct ProcessState;

  ProcessState& process_state();
  void wait_until(const std::function<bool()>& ready);
  void expose_texts(Recipe& recipe) const;

  const Settings settings_;
  Logger log_;
  std::function<void()> while_waiting_;
  Counters counters_;
  ArtifactCache cache_;
  std::optional<Recorder> recorder_;
  ForkSafeMutex mutex_;
  std::optional<Toolchain> toolchain_;
  std::unique_ptr<ProcessState> process_state_;
};

}  // namespace cukiln::compile
