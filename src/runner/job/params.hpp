#pragma once

#include <string>

#include "runner/job/document.hpp"
#include "runner/job/field.hpp"
#include "tuning/assignments.hpp"
#include "tuning/expression/params.hpp"

namespace cukiln::runner {

using tuning::Assignment;
using tuning::Assignments;
using tuning::WrittenParams;

/// The job's `params`, with the texts that `settings` give. A name that only `tune.space` has is
/// one too, with the first value that is listed there. One written as `1e6` or `256.0` is an
/// integer if a shape or a kernel's name uses it. Both throw `ArgumentError`.
WrittenParams read_params(const Document& document, const Assignments& settings);
Params resolve_params(const Document& document, const Assignments& settings);

/// A parameter's value as it is written, which is also how it would be set.
std::string written_value(const Field& field);

}  // namespace cukiln::runner
