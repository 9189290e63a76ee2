// Turns a job's formulas into CUDA C++.
#pragma once

#include <string>
#include <vector>

#include "runner/job/field.hpp"
#include "runner/job/job.hpp"

namespace cukiln::runner {

/// Needs only the names of `arrays`. A name stands for an array only before `[`, and is replaced
/// there, so an array may be called `max`, `new` or `i`.
Formula read_formula(const Field& field, const std::vector<ArraySpec>& arrays);

/// The end of the message about a formula that does not compile. It may be empty.
std::string formula_advice(std::string_view log, const std::vector<ArraySpec>& arrays);

/// A kernel that fills an array of `dtype`. Its parameters are the array, its length, a
/// `device::StrayRead*`, and the address of each array that the formula reads, with its length.
std::string formula_kernel(const std::string& name, const Formula& formula, Scalar dtype,
                           const std::vector<ArraySpec>& arrays);

}  // namespace cukiln::runner
