#include "compile/worker_process.hpp"

#include <unistd.h>

#include <cukiln/error.hpp>
#include <system_error>

#include "config/worker_search.hpp"
#include "request/order.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// Throws `std::runtime_error`.
std::unique_ptr<ChildProcess> start_and_greet(const std::string& program) {
  constexpr std::size_t kMaxGreetingBytes = 256;
  auto process = std::make_unique<ChildProcess>(std::vector{program});
  const Channel& channel = process->channel();
  const auto greeting =
      channel.wait(std::chrono::seconds(30)) ? channel.receive(kMaxGreetingBytes) : std::nullopt;
  if (greeting == worker_greeting()) return process;
  if (!greeting) {
    throw std::runtime_error(
        formatted("{} did not answer as a cukiln-worker ({})", program, process->stop()));
  }
  throw std::runtime_error(formatted("{} is from another build of cukiln: it is '{}', not '{}'",
                                     program, *greeting, worker_greeting()));
}

}  // namespace

WorkerProcess start_worker(const Settings& settings) {
  const auto paths = worker_paths(settings);
  std::vector<std::string> problems;
  for (const auto& program : paths) {
    if (::access(program.c_str(), F_OK) != 0) continue;
    try {
      return {program, start_and_greet(program)};
    } catch (const std::runtime_error& error) {
      problems.emplace_back(error.what());
    }
  }
  problems.push_back(missing_worker_advice(paths));
  throw UnavailableError(joined(problems, "; "));
}

}  // namespace cukiln::compile
