#include "runner/run/default_outputs.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace cukiln::runner {
namespace {

bool is_untouched_input(const ArraySpec& spec, std::uint64_t before, std::uint64_t after) {
  return spec.init && !spec.is_global && before == after;
}

}  // namespace

DefaultOutputs::DefaultOutputs(const Plan& plan, const ArrayKernels& kernels,
                               const TimeLimit& limit, std::vector<std::string> may_differ)
    : kernels_(kernels), may_differ_(std::move(may_differ)) {
  Workspace workspace(plan, kernels, limit);
  const Checksums fresh = workspace.checksums();
  workspace.run(plan.job.launches);
  const Checksums now = workspace.checksums();
  workspace.reset_variables();  // a trial may share this module
  Arrays arrays = std::move(workspace).release();
  for (ArrayId id = 0; id < plan.job.arrays.size(); ++id) {
    const ArraySpec& spec = plan.job.arrays[id];
    if (!is_compared(spec) || is_untouched_input(spec, fresh[id], now[id])) continue;
    outputs_.emplace(spec.name, Output{spec.shape, std::move(arrays.worked_on[id])});
  }
}

// Addresses differ from one run to the next.
bool DefaultOutputs::is_compared(const ArraySpec& spec) const {
  return spec.relocations.empty() && !spec.holds_pointers &&
         std::ranges::count(may_differ_, spec.name) == 0;
}

std::optional<std::string> DefaultOutputs::find_difference(const Workspace& other,
                                                           const Checksums& fresh) const {
  const Checksums now = other.checksums();
  for (ArrayId id = 0; id < other.job().arrays.size(); ++id) {
    const ArraySpec& spec = other.job().arrays[id];
    if (!is_compared(spec)) continue;
    std::optional<std::string> difference;
    if (const auto output = outputs_.find(spec.name); output != outputs_.end()) {
      difference = compare(other.array(id), spec, output->second);
    } else if (!is_untouched_input(spec, fresh[id], now[id])) {
      difference = "overwritten";
    }
    if (!difference) continue;
    return formatted(
        "{}: {}, unlike in the default configuration. If that is right, name it in "
        "tune.may_differ, or give the job an 'expect'",
        spec.name, *difference);
  }
  return std::nullopt;
}

std::optional<std::string> DefaultOutputs::compare(const DeviceArray& got, const ArraySpec& spec,
                                                   const Output& expected) const {
  if (got.dtype() != expected.array.dtype() || spec.shape != expected.shape)
    return "it has another dtype or shape";
  ArrayReport report{spec.name, spec.is_global, spec.dtype, spec.shape};
  kernels_.compare(got, expected.array, spec, report);
  if (report.failed()) return summary_of(report);
  // An element that was left alone is a NaN, and so matches a NaN that the default computed.
  if (spec.starts_poisoned() && kernels_.count_poison(got) > kernels_.count_poison(expected.array))
    return "elements are left unwritten";
  return std::nullopt;
}

}  // namespace cukiln::runner
