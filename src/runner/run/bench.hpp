#pragma once

#include <vector>

#include "runner/report/report.hpp"
#include "runner/run/launch_sequence.hpp"
#include "runner/run/workspace.hpp"
#include "tuning/samples.hpp"
#include "tuning/stopwatch.hpp"

namespace cukiln::runner {

using tuning::Cache;
using tuning::StopRule;
using tuning::Stopwatch;

/// Times a job's launches, each time on its initial inputs. It refers to its constructor's
/// arguments.
class Bench {
 public:
  /// The launches have run once, and `fresh` are the workspace's checksums from before that.
  Bench(const Workspace& workspace, const Checksums& fresh, Stopwatch& stopwatch,
        const TimeLimit& limit);

  /// Samples in milliseconds, each after a flush of the L2 cache.
  std::vector<double> flushed(const StopRule& rule) { return sample(Cache::flushed, 1, rule); }
  TimingReport report();

 private:
  std::vector<double> sample(Cache cache, std::size_t repeats, const StopRule& rule);

  const Workspace& workspace_;
  const Job& job_;
  Stopwatch& stopwatch_;
  const TimeLimit& limit_;
  std::vector<SavedMemory> overwritten_;
  LaunchSequence launches_;
};

}  // namespace cukiln::runner
