#pragma once

#include <chrono>

#include "runner/run/executor.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/results_file.hpp"
#include "runner/tune/search.hpp"
#include "runner/tune/shards.hpp"
#include "runner/tune/tuner.hpp"

namespace cukiln::runner {

double seconds_since(std::chrono::steady_clock::time_point start);

/// Compiles, verifies and times the configurations of a space, and adds them to the results.
class TrialRunner {
 public:
  /// Each new trial goes to `file`, if there is one. With `shards`, it takes turns on the GPU.
  TrialRunner(const Task& task, const Document& document, const Space& space, Results& results,
              ResultsFile* file, ShardFolder* shards = nullptr);

  std::size_t tried() const { return tried_.size(); }

  /// Takes those of another search's trials that are in the space, and are new.
  void adopt(const std::vector<Trial>& trials);
  /// With `shards`, it is done with the GPU afterwards.
  void search(std::size_t budget, std::uint64_t seed, const SearchProgress& progress);
  /// Fills in the report's trials, as they came.
  void list(TuneReport& report) const;
  /// Times the leaders again, with the compilers at rest, and fills in the report's trials.
  void rank(TuneReport& report);

 private:
  const Trial* leader() const { return leader_ ? &results_.trials[*leader_] : nullptr; }
  std::optional<Point> untried_point(const Trial& trial) const;
  void record(Trial trial);
  void note(std::size_t n);
  Trial compiled(Point point) const;
  void measure(Trial& trial, Task::Kind kind);

  const Task& task_;
  const Document& document_;
  const Space& space_;
  Results& results_;
  ResultsFile* file_;
  ShardFolder* shards_;
  Jit jit_ = jit_with_timeout(task_.compile_timeout_seconds);
  std::optional<Executor> executor_{std::in_place};
  Tried tried_;
  /// Positions in the results.
  std::vector<std::size_t> in_space_;
  std::optional<std::size_t> leader_;
};

}  // namespace cukiln::runner
