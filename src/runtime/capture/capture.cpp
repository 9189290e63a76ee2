#include "runtime/capture/capture.hpp"

#include <atomic>
#include <cukiln/capture.hpp>
#include <cukiln/error.hpp>
#include <map>
#include <mutex>
#include <utility>

#include "driver/capture.hpp"
#include "request/variant.hpp"
#include "runtime/access.hpp"
#include "runtime/capture/job_writer.hpp"
#include "runtime/capture/kernel_name.hpp"
#include "runtime/capture/reading.hpp"
#include "runtime/module_state.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using detail::KernelState;

/// The launches of the kernels that one name in `CUKILN_CAPTURE` stands for.
struct LaunchCount {
  std::atomic<std::uint64_t> launches = 0;
  std::atomic<bool> has_met_stream_capture = false;
};

// There is one for the process, since an application may make a `Jit` for each launch. It is never
// destroyed, since a static destructor may launch.
LaunchCount& count_for(std::string_view name, const std::filesystem::path& folder) {
  static auto* const counts = new std::map<std::pair<std::string, std::string>, LaunchCount>;
  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  return (*counts)[{std::string(name), folder}];
}

const Logger& logger_of(const KernelState& kernel) {
  return kernel.module().services().compiler.log();
}

// `queue` is called whatever else fails, and only what it throws leaves this function.
std::optional<std::filesystem::path> launch_and_write(KernelState& kernel,
                                                      const LaunchConfig& config, void** params,
                                                      const std::function<void()>& queue,
                                                      const CaptureOptions& options) {
  const compile::CaptureSettings& settings = kernel.module().services().capture;
  const auto attempt = [&](const auto& step) {
    try {
      const driver::ContextScope context;
      const driver::RelaxedCapture relaxed;
      step();
    } catch (const std::exception& error) {
      logger_of(kernel).warn(formatted("cannot capture {}: {}", kernel.name(), error.what()));
    }
  };
  std::optional<Contents> inputs;
  attempt([&] {
    if (detail::is_empty(config)) throw ArgumentError("its grid is empty");
    if (driver::is_capturing(driver::api(), config.stream))
      throw ArgumentError("its stream is being captured into a graph");
    inputs = read_inputs(kernel, config, params, options.max_bytes.value_or(settings.max_bytes));
  });
  queue();
  if (!inputs) return std::nullopt;

  Contents& contents = *inputs;
  std::optional<std::filesystem::path> job;
  attempt([&] {
    read_results(kernel, contents);
    const auto path =
        write_job(kernel, contents, options.dir.empty() ? settings.folder : options.dir);
    job = path;
    for (const auto& note : contents.notes) {
      logger_of(kernel).warn(formatted("{}: {}", path.string(), note));
    }
  });
  return job;
}

// A launch into a graph runs nothing, so it does not count.
bool is_chosen(const KernelState& kernel, LaunchCount& count, CUstream stream) {
  const std::uint64_t chosen = kernel.module().services().capture.launch;
  if (count.launches >= chosen) return false;
  if (!driver::is_capturing(driver::api(), stream)) return ++count.launches == chosen;
  if (!count.has_met_stream_capture.exchange(true)) {
    logger_of(kernel).warn(formatted(
        "cannot capture {} while its stream is being captured into a graph; waiting for a later "
        "launch",
        kernel.name()));
  }
  return false;
}

}  // namespace

detail::LaunchObserver observer_for(KernelState& kernel) {
  const compile::CaptureSettings& settings = kernel.module().services().capture;
  for (const auto name : list_items(settings.kernels)) {
    if (!is_named(compile::generic_name(kernel.name()), name)) continue;
    return [&kernel, &count = count_for(name, settings.folder)](
               const LaunchConfig& config, void** params, const std::function<void()>& queue) {
      if (!is_chosen(kernel, count, config.stream)) return queue();
      if (const auto job = launch_and_write(kernel, config, params, queue, {})) {
        // As a warning, since the user asked for it and needs its path.
        logger_of(kernel).warn(formatted("captured {} as {}", kernel.name(), job->string()));
      }
    };
  }
  return {};
}

}  // namespace cukiln::capturing

namespace cukiln {

std::optional<std::filesystem::path> capture(const Launch& launch, const CaptureOptions& options) {
  using detail::Access;
  std::vector<void*> params(Access::state(launch).params().size());
  Access::locate_values(launch, params.data());
  const LaunchConfig& config = Access::config(launch);
  detail::KernelState& kernel = Access::state(launch).code_for(config, params.data(), true);
  const auto queue = [&] { kernel.launch(config, params.data()); };
  return capturing::launch_and_write(kernel, config, params.data(), queue, options);
}

}  // namespace cukiln
