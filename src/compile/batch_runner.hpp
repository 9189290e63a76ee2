#pragma once

#include "cache/artifact_cache.hpp"
#include "compile/request_queue.hpp"
#include "compile/worker_pool.hpp"

namespace cukiln::compile {

/// Takes one batch from "not in the cache" to served, failed, or due for another try.
struct BatchRunner {
  void run(const Batch& batch, bool more_are_queued) const;

  const Settings& settings;
  const Toolchain& toolchain;
  ArtifactCache& cache;
  /// Null if there is none.
  store::RemoteStore* remote;
  WorkerPool& workers;
  const Logger& log;
  Counters& counters;

 private:
  class Turns;

  Batch claim(const Batch& batch, Turns& turns) const;
  std::optional<std::string> bar_to_compiling(const Recipe& recipe) const;
  void serve_or_refuse(PendingRequest& job, const std::string& bar) const;
  void deliver(const Batch& batch, Reply reply) const;
  void fail(const Batch& batch, const Reply& reply) const;
};

}  // namespace cukiln::compile
