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
};

/// Throws `ArgumentError` and `CompileError`.
Plan make_plan(const Jit& jit, Job job);

/// `addresses` has that of each of the job's arrays. With no `images` the launch can only be
/// checked. Throws `ArgumentError`.
Launch bind_launch(const Plan& plan, const LaunchSpec& spec, std::span<void* const> addresses,
                   const TextureViews* images);

/// What is known before the run: the report of a dry run.
RunReport describe_plan(const Plan& plan);

}  // namespace cukiln::runner
