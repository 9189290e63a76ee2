// Tuning in place.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cukiln/error.hpp>
#include <cukiln/tune.hpp>

#include "launcher.hpp"
#include "parts.hpp"

namespace cukiln::python {
namespace {

using Texts = std::map<std::string, std::string>;
using Axes = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// Calls the Python function that gives each configuration's `BoundLaunch`, from any thread.
class PythonLaunchMaker {
 public:
  explicit PythonLaunchMaker(nb::handle function) : function_(function) {
    share_interrupts(&is_interrupted_);
  }
  PythonLaunchMaker(const PythonLaunchMaker&) = delete;
  PythonLaunchMaker& operator=(const PythonLaunchMaker&) = delete;
  ~PythonLaunchMaker() { share_interrupts(nullptr); }

  // The first call is for the default, on the caller's thread. It decides the GPU.
  Launch operator()(const Configuration& configuration) {
    share_interrupts(&is_interrupted_);
    if (has_default_) return later_launch(configuration);
    has_default_ = true;
    const BoundLaunch& first = bound_for(configuration);
    if (first.operands->device() >= 0) device_.emplace(first.operands->device());
    first.operands->run([] {});
    return first.launch;
  }

 private:
  // The Python function keeps its results alive.
  const BoundLaunch& bound_for(const Configuration& configuration) const {
    const GilHeld gil;
    return nb::cast<const BoundLaunch&>(call(function_, nb::cast(configuration.params)));
  }

  // The search rejects a configuration with one of these two errors, and goes on.
  Launch later_launch(const Configuration& configuration) const try {
    return bound_for(configuration).launch;
  } catch (const nb::python_error& error) {
    const GilHeld gil;
    const auto is = [&](const char* kind) {
      return error.matches(nb::getattr(package.errors, kind));
    };
    if (is("CompileError")) throw CompileError(str_of(error.value()));
    if (is("ArgumentError")) throw ArgumentError(str_of(error.value()));
    throw;
  }

  nb::handle function_;
  bool has_default_ = false;
  std::optional<DeviceScope> device_;
  std::atomic<bool> is_interrupted_ = false;
};

nb::tuple outcome_of(const TuneResult& result) {
  nb::list rejected;
  for (const auto& [configuration, reason] : result.rejected) {
    rejected.append(nb::make_tuple(configuration.params, text(reason)));
  }
  return nb::make_tuple(result.best.params, result.time_ms, result.timed, rejected);
}

nb::tuple tune_space(const Axes& axes, const Texts& problem, nb::handle function,
                     const TuneOptions& options) {
  TuneSpace space;
  for (const auto& [name, values] : axes) space.push_back({name, {values.begin(), values.end()}});
  return outcome_of(without_gil([&] {
    PythonLaunchMaker maker(function);
    return tune(space, {problem.begin(), problem.end()}, std::ref(maker), options);
  }));
}

nb::tuple tune_block_of(const BoundLaunch& bound, const TuneOptions& options) {
  if (!bound.problem) throw ArgumentError("tune_block needs a launch with problem=");
  std::optional<TuneResult> result;
  without_gil([&] {
    bound.operands->run([&] { result = tune_block(bound.launch, *bound.problem, options); });
  });
  return outcome_of(result.value());
}

std::optional<TunedParams> stored_winner(
    const std::filesystem::path& job,
    const std::map<std::string, std::variant<std::int64_t, double, std::string>>& problem) {
  std::map<std::string, TemplateArgument> values;
  for (const auto& [name, value] : problem) {
    values.emplace(name, std::visit([](const auto& it) { return TemplateArgument(it); }, value));
  }
  return without_gil([&] { return tuned_params(job, values); });
}

}  // namespace

void add_tuning(nb::module_& module) {
  using Names = std::vector<std::string>;
  nb::class_<TuneOptions>(module, "TuneOptions")
      .def(nb::init<Names, Names, std::size_t, std::uint64_t, std::filesystem::path>());
  module.def("tune", tune_space);
  module.def("tune_block", tune_block_of);
  module.def("tuned_params", stored_winner);
}

}  // namespace cukiln::python
