#pragma once

#include <cukiln/jit.hpp>
#include <cukiln/launch.hpp>
#include <cukiln/module.hpp>
#include <map>
#include <span>
#include <string>

#include "runner/job/job.hpp"
#include "runner/report/report.hpp"

namespace cukiln::runner {

class TextureViews;

/// A job that is compiled, and has passed every check that needs no GPU.
struct Plan {
  Job job;
  Target target;
  /// Has the kernels of all the launches.
  Module module;
  /// By their JSON paths.
  std::map<std::string, Kernel> formulas;
  /// What the module was compiled from.
  std::vector<InputFile> inputs;
};

/// The parts of a plan that take a compile, for a caller that starts those ahead of `make_plan`.
/// The kernels of all the launches make one module, and so do those of all the formulas.
Program program_of(const Jit& jit, const Job& job);
std::vector<std::string> kernel_names(const Job& job);
/// Empty if the job has no formula.
std::string formulas_code(const Job& job);
Program formulas_program(const Jit& jit, const std::string& code);
std::string formula_kernel_name(std::size_t position);

/// Throws `ArgumentError` and `CompileError`.
Plan make_plan(const Jit& jit, Job job);

/// `addresses` has that of each of the job's arrays. With no `images` the launch can only be
/// checked. Throws `ArgumentError`.
Launch bind_launch(const Plan& plan, const LaunchSpec& spec, std::span<void* const> addresses,
                   const TextureViews* images);

/// What is known before the run: the report of a dry run.
RunReport describe_plan(const Plan& plan);

}  // namespace cukiln::runner
