#pragma once

#include <cukiln/export.h>

#include <cukiln/template_argument.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cukiln {

/// Each value is C++ text, as in `256` or `float`, so it can be a template argument.
using TunedParams = std::map<std::string, std::string>;

/// The winner that `cukiln tune JOB` stored for the current GPU, at the size nearest to `problem`,
/// among those that meet the job's constraints at the size of `problem`. `problem` has some of the
/// job's other parameters: numbers are compared by their ratios, and text must be equal.
/// Nothing if there is no such winner, or if the job or the files that it compiles have changed.
/// Throws `ArgumentError` for a name that no winner has, and `UnavailableError` with no GPU.
CUKILN_API std::optional<TunedParams> tuned_params(
    const std::filesystem::path& job, const std::map<std::string, TemplateArgument>& problem = {});

}  // namespace cukiln
