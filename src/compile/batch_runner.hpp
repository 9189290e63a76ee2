#pragma once

#include "cache/artifact_cache.hpp"
#include "compile/request_queue.hpp"
#include "compile/worker_pool.hpp"

namespace cukiln::compile {

/// Takes each request of a batch from "not in the cache" to served, failed, or due for another try.
struct BatchRunner {
  BatchResults run(const Batch& batch, bool more_are_queued) const;

  const Settings& settings;
  const Toolchain& toolchain;
  ArtifactCache& cache;
  /// Null if there is none.
  const store::Store* remote;
  WorkerPool& workers;
  const Logger& log;
  Counters& counters;

 private:
  Reply compile(const Batch& batch, bool more_are_queued) const;
  RequestResult publish(const Batch& batch, Reply reply) const;
  RequestResult without_artifact(const Request& request, const Reply& reply,
                                 std::size_t batch_size) const;
  RequestResult without_compiler(const Request& request, const std::string& why) const;
};

}  // namespace cukiln::compile
