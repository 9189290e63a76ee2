#pragma once

#include <cukiln/jit.hpp>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "driver/context.hpp"
#include "runner/run/default_outputs.hpp"
#include "runner/run/task.hpp"
#include "runner/run/workspace.hpp"
#include "tuning/stopwatch.hpp"

namespace cukiln::runner {

/// With the task's limit for a compile.
JitOptions options_with_timeout(double compile_seconds);
inline Jit jit_with_timeout(double seconds) { return Jit(options_with_timeout(seconds)); }
/// The task's job, with these settings in place of the task's.
Job job_of(const Task& task, const Document& document, const Assignments& settings);
/// Throws `UnavailableError` with no GPU. It creates no context.
std::string gpu_name();

/// What the executor's process keeps from one task to the next.
class Session {
 public:
  /// See `TimeLimit::on_expiry`.
  explicit Session(std::function<void(const std::string&)> on_timeout) {
    limit_.on_expiry = std::move(on_timeout);
  }

  /// Throws the library's errors. After a `DriverError` the session may be unusable.
  Answer perform(const Task& task);

 private:
  struct Gpu {
    explicit Gpu(const Jit& jit) : kernels(jit) {}

    driver::ContextScope context;
    std::string name = gpu_name();
    ArrayKernels kernels;
    std::optional<tuning::Stopwatch> stopwatch;
    /// The last trial's arrays, which the next reuses if its `data_key` is `spare_key`.
    Arrays spare;
    std::string spare_key;
    /// Those of the job and the comparison that `default_key` encodes.
    std::optional<DefaultOutputs> default_outputs;
    std::string default_key;
  };

  void execute(const Plan& plan, const Task& task, RunReport& report);
  void check(const Plan& plan, const Task& task, RunReport& report);
  Answer try_out(const Plan& plan, const Task& task, const Document& document);
  const DefaultOutputs& default_outputs(const Task& task, const Document& document,
                                        const DefaultComparison& comparison);
  Gpu& gpu();
  tuning::Stopwatch& stopwatch();

  TimeLimit limit_;
  std::optional<Jit> jit_;
  std::optional<Gpu> gpu_;
};

}  // namespace cukiln::runner
