// What a search verifies its configurations against. These functions throw `ArgumentError`.
#pragma once

#include <optional>

#include "runner/job/job.hpp"
#include "runner/run/task.hpp"

namespace cukiln::runner {

/// Nothing if the job has an `expect`. `job` is that of any configuration. The default has the
/// values in `params`, whatever the task fixes the axes to. If those break a constraint or make no
/// valid job, it is the first configuration that is valid.
std::optional<DefaultComparison> comparison_for(const Task& task, const Document& document,
                                                const Job& job);

/// Whether any of the job's arrays is verified, by an `expect` or by the task's comparison.
bool verifies_anything(const Task& task, const Job& job);

}  // namespace cukiln::runner
