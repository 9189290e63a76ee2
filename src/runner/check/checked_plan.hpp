// A job's module with the checker's hooks in it. None of this needs a GPU.
#pragma once

#include <cukiln/jit.hpp>
#include <set>
#include <string>
#include <vector>

#include "ptx/instrument/instrument.hpp"
#include "runner/run/plan.hpp"

namespace cukiln::runner {

/// A plan must be compiled so for `instrument_plan`.
void ask_for_line_info(ProgramOptions& options);

struct CheckedPlan {
  /// It has the instrumented module, in which kernels go by their symbols. Until a `Checker`
  /// turns the hooks on, it runs just as the plan that it was made from.
  Plan plan;
  /// The kernel of each launch, as the job names it.
  std::vector<std::string> kernel_names;
  ptx::Instrumented code;
  /// Those of `kernel_names` that are defined in linked code, and so have no hooks.
  std::set<std::string> linked_kernels{};
};

/// The instrumented module is a PTX source of its own, and so has its own entry in the cache.
/// Throws `CompileError`.
CheckedPlan instrument_plan(const Jit& jit, const Plan& plan);

}  // namespace cukiln::runner
