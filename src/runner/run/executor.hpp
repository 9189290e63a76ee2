// Nothing stops a kernel, or mends a context after a fault, but the end of its process. So jobs run
// in a child process, which keeps its context from one to the next and is replaced after a
// fault or a time-out.
#pragma once

#include <optional>
#include <string_view>

#include "runner/run/task.hpp"
#include "support/child_process.hpp"

namespace cukiln::runner {

/// The child is this program again. Given this one argument, `main` must call `answer_tasks`.
constexpr std::string_view kExecutorArgument = "--as-executor";

/// What the child does: it performs tasks until its parent is done.
void answer_tasks(const Channel& parent);

class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  /// Whatever goes wrong with the job is in the answer.
  Answer perform(const Task& task);

 private:
  std::optional<ChildProcess> child_;
};

}  // namespace cukiln::runner
