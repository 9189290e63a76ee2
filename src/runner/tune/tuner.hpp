#pragma once

#include <functional>

#include "runner/run/task.hpp"
#include "runner/tune/trial.hpp"

namespace cukiln::runner {

struct SearchOptions {
  /// The most configurations to try, with those of other shards and of the search that it resumes.
  std::size_t budget = 1000;
  std::uint64_t seed = 1;
  std::optional<Shard> shard;
  /// Each is empty if it is not wanted.
  std::string results;
  std::string report;
};

/// Called after each configuration. `best` is null until one is correct.
using SearchProgress = std::function<void(std::size_t done, std::size_t total, const Trial* best)>;

/// Searches the space of the task's job, stores the winner beside it, and writes the files asked
/// for. A configuration's failure is only an outcome; what is wrong with the job is thrown.
/// Of several shards, only the last to finish does that, and the others report `missing_shards`.
TuneReport tune(const Task& given, const SearchOptions& options, const SearchProgress& progress);

}  // namespace cukiln::runner
