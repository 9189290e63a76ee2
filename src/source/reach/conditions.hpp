// A name that is reached keeps its overloads and specializations, and operators need no name. One
// is left out only where it can't be chosen: no type can arise whose class no kept code names.
#pragma once

#include <vector>

#include "source/reach/obstacles.hpp"

namespace cukiln::source {

/// It holds if any of its parts does.
struct Condition {
  /// One of these is reached. Each is given by its scope.
  std::vector<Index> records{};
  /// Kept code names this built-in vector type, or the function that makes one.
  Symbol vector_type = 0;
  /// Kept code gives the function more template arguments than this, so that a parameter's type is
  /// not deduced, and an argument can be converted to it.
  std::size_t deduced_from = SIZE_MAX;
};

using Conditions = std::vector<Condition>;

/// For the declaration to be chosen. Empty for most.
Conditions conditions_of(const Outline& outline, Obstacles& obstacles, const Declaration& d);

}  // namespace cukiln::source
