#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "runner/run/executor.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/results_file.hpp"
#include "runner/tune/shards.hpp"
#include "runner/tune/tuner.hpp"
#include "tuning/search.hpp"

namespace cukiln::runner {

double seconds_since(std::chrono::steady_clock::time_point start);

/// Compiles, verifies and times the configurations of a space, and adds them to the results.
class TrialRunner {
 public:
  /// Each new trial goes to `file`, if there is one. With `shards`, it takes turns on the GPU.
  /// Whenever one of `outputs` turns out to be a source, an `ArgumentError` ends the search.
  TrialRunner(const Task& task, const Document& document, const Space& space, Results& results,
              Paths outputs, ResultsFile* file, ShardFolder* shards = nullptr);

  std::size_t tried() const { return tried_.size(); }

  /// Takes those of another search's trials that are in the space, and are new.
  void adopt(const Results& other);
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
  void note_trial(std::size_t n);
  void note_inputs(std::vector<InputFile> inputs);
  void note_sources(const tuning::Sources& sources);
  void run_batch(std::deque<Point> waiting, const std::function<void()>& on_trial);
  Job job_with(const Assignments& settings);
  void measure(Trial& trial, Task::Kind kind);
  void check_default();
  Answer perform(const Task& task);

  const Task& task_;
  const Document& document_;
  const Space& space_;
  Results& results_;
  Paths outputs_;
  ResultsFile* file_;
  ShardFolder* shards_;
  Jit jit_ = jit_with_timeout(task_.compile_timeout_seconds);
  std::optional<Executor> executor_{std::in_place};
  tuning::Tried tried_;
  /// The paths and digests that are in the results already.
  std::set<std::pair<std::string, std::string>> noted_inputs_;
  /// Positions in the results.
  std::vector<std::size_t> in_space_;
  std::optional<std::size_t> leader_;
  bool is_default_checked_ = false;
};

}  // namespace cukiln::runner
