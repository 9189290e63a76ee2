#pragma once

#include <cukiln/jit.hpp>
#include <future>
#include <list>
#include <optional>
#include <vector>

#include "runner/job/job.hpp"
#include "runner/run/task.hpp"
#include "support/digest.hpp"
#include "tuning/space.hpp"

namespace cukiln::runner {

/// Configurations that the library is compiling, so that the executor finds them in the disk cache.
/// Those that differ only in template arguments share a `Program`, and so are compiled in batches.
class PendingTrials {
 public:
  struct Finished {
    tuning::Point point = 0;
    /// Nothing if the kernels compiled.
    std::optional<Answer> failure{};
    std::vector<InputFile> inputs{};
  };

  explicit PendingTrials(Jit jit);

  bool empty() const { return pending_.empty(); }
  /// It is worth starting more. Many at once make larger batches than one at a time would.
  bool is_running_low() const;
  bool is_full() const;

  /// Returns at once. An error in making the job is the configuration's failure.
  void start(tuning::Point point, const std::function<Job()>& make_job);
  /// Waits for whichever is ready first. There must be one.
  Finished take();

 private:
  struct Keyed {
    Digest key;
    Program program;
  };

  struct Pending {
    Finished result;
    std::optional<Keyed> kernels{};
    std::optional<Keyed> formulas{};
    std::optional<KernelFuture> kernel{};
    std::optional<KernelFuture> formula{};
    /// In place of `kernel`, for a module with several specializations.
    std::future<Module> module{};

    /// Notes a failure in `result`.
    bool poll();
  };

  Keyed find_or_make(const Digest& key, const std::function<Program()>& make) const;

  Jit jit_;
  std::size_t most_programs_;
  std::list<Pending> pending_;
};

}  // namespace cukiln::runner
