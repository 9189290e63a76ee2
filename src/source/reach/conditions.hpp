// A name that is reached keeps its specializations, and operators are reached with no name. Either
// is left out only where it can't be chosen: no type can arise whose class no kept code names.
#pragma once

#include <vector>

#include "source/reach/obstacles.hpp"

namespace cukiln::source {

/// At least one record of each list, given by its scope, must be reached.
using Conditions = std::vector<std::vector<Index>>;

/// For the declaration to be chosen. Empty for most.
Conditions conditions_of(const Outline& outline, Obstacles& obstacles, const Declaration& d);

}  // namespace cukiln::source
