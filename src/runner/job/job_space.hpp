// A job's `tune`. These functions throw `ArgumentError`.
#pragma once

#include <string>
#include <vector>

#include "runner/job/params.hpp"
#include "tuning/constraints.hpp"
#include "tuning/space.hpp"

namespace cukiln::runner {

using tuning::Axis;
using tuning::Point;
using tuning::Space;

/// An axis that `settings` name has only that value.
Space read_space(const Document& document, const Assignments& settings);

/// The names in `tune.space`, if the job has one.
std::vector<std::string> axis_names(const Document& document);

/// Empty, and with no parameters, if the job has none.
tuning::Constraints read_constraints(const Document& document, const Assignments& settings);

}  // namespace cukiln::runner
