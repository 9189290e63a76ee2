// Tuning a kernel inside the application, on its own data and stream.
#pragma once

#include <cukiln/export.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cukiln/launch.hpp>
#include <cukiln/tuned.hpp>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace cukiln {

/// An integer, or C++ text such as the name of a type.
struct TuneValue {
  template <std::integral T>
  TuneValue(T value) : text(std::to_string(value)) {}
  TuneValue(const char* value) : text(value) {}
  TuneValue(std::string value) : text(std::move(value)) {}

  std::string text;
};

/// A parameter to vary. Its first value is its default.
struct TuneAxis {
  std::string name;
  std::vector<TuneValue> values;
};

using TuneSpace = std::vector<TuneAxis>;
/// What the best configuration depends on besides the code and the GPU, such as the sizes.
using TuneProblem = std::map<std::string, TuneValue>;

/// A value for each parameter of a space. Both calls throw `ArgumentError` for another name.
struct CUKILN_API Configuration {
  /// It also throws if the value is no integer.
  std::int64_t operator[](const std::string& name) const;
  const std::string& text(const std::string& name) const;

  TunedParams params;
};

struct TuneOptions {
  /// Expressions, as in a job, over the space's and the problem's parameters. If they rule out the
  /// default, the first configuration that they allow takes its place.
  std::vector<std::string> constraints{};
  /// Pointers whose data may differ from the default's, as in `scratch` or `args.partials`.
  std::vector<std::string> may_differ{};
  /// The most configurations to try, and the seed of the search if there are more.
  std::size_t budget = 1000;
  std::uint64_t seed = 1;
  /// Where the winners are kept. By default, in the folder `winners` of the disk cache.
  std::filesystem::path file{};
};

struct TuneResult {
  struct Rejected {
    Configuration configuration;
    std::string reason;
  };

  Configuration best;
  /// What the function gave for `best`.
  Launch launch;
  /// Its median with the L2 cache flushed, when it won. 0 if nothing could be verified.
  double time_ms = 0;
  /// How many configurations this call timed: 0 if the winner was stored.
  std::size_t timed = 0;
  /// Those that did not compile, could not be launched, or gave other outputs than the default.
  std::vector<Rejected> rejected{};
};

/// The first call is for the default, on the calling thread. The search uses the context that is
/// current after it, and makes the other calls on several threads at once. It only describes the
/// launch: it queues no work, and the memory that it passes outlives the search.
using LaunchMaker = std::function<Launch(const Configuration&)>;

/// The stored winner or, with none, the fastest configuration that gives the default's outputs.
/// The memory that the launches reach is as it was afterwards, and nothing else may write to it
/// meanwhile: it is the arrays in `LaunchConfig::arrays` and, for other pointers, whole
/// allocations. If the default changes no output, nothing can be verified, so it is returned with a
/// warning and not stored. Throws the default's errors, `DriverError` if a kernel faults, and what
/// `JitOptions::while_waiting` throws.
CUKILN_API TuneResult tune(const TuneSpace& space, const TuneProblem& problem,
                           const LaunchMaker& make_launch, const TuneOptions& options = {});

/// `tune` over the shapes of a block, each with a grid that has a thread for each element of
/// `problem`. The default is that of `Kernel::config_for`. The rest of `launch` stays as it is.
CUKILN_API TuneResult tune_block(const Launch& launch, Dim3 problem,
                                 const TuneOptions& options = {});

/// A launch of `kernel` with these arguments.
template <class... Args>
Launch launch_of(const Kernel& kernel, const LaunchConfig& config, const Args&... args) {
  Launch launch = kernel.prepare();
  launch.set_config(config);
  [[maybe_unused]] std::size_t position = 0;
  (launch.set_param(position++, args), ...);
  return launch;
}

}  // namespace cukiln
