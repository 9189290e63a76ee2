#include "runner/run/executor.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cstdio>
#include <cukiln/error.hpp>

#include "runner/run/session.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::runner {

using namespace std::chrono_literals;

Exit status_of(const std::exception& error) {
  if (dynamic_cast<const CompileError*>(&error) != nullptr) return Exit::compile_error;
  if (dynamic_cast<const UnavailableError*>(&error) != nullptr) return Exit::unavailable;
  if (dynamic_cast<const DriverError*>(&error) != nullptr) return Exit::launch_failed;
  return Exit::bad_input;
}

void answer_tasks(const Channel& parent) {
  ::prctl(PR_SET_NAME, "cukiln-executor");
  ::dup2(STDERR_FILENO, STDOUT_FILENO);  // where the driver prints the kernels' `printf`
  const auto reply = [&](const Answer& answer) {
    std::fflush(stdout);
    parent.send(encode(answer));
  };
  Session session([&](const std::string& message) {
    reply({.status = Exit::launch_failed, .text = message, .timed_out = true});
    ::_exit(0);
  });
  while (const auto task = decode<Task>(parent.receive().value_or(""))) {
    try {
      reply(session.perform(*task));
    } catch (const std::exception& error) {
      reply({status_of(error), error.what()});
    }
  }
}

// The child is asked to end, not killed, so that a profiler inside it can write its results.
Executor::~Executor() {
  if (child_ && child_->channel().send("")) child_->channel().wait_for_hang_up(60s);
}

Answer Executor::perform(const Task& task) {
  if (!child_ || child_->channel().wait_for_hang_up(0ms)) {
    child_.emplace(std::vector<std::string>{"/proc/self/exe", std::string(kExecutorArgument)});
  }
  child_->channel().send(encode(task));
  auto answer = decode<Answer>(child_->channel().receive().value_or(""));
  if (!answer) {
    answer = {Exit::launch_failed,
              formatted("{}: the process that ran it ended ({})", task.job.name, child_->stop())};
    answer->was_lost = true;
  }
  if (answer->status == Exit::launch_failed) child_.reset();
  return *answer;
}

}  // namespace cukiln::runner
