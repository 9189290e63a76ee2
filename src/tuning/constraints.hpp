#pragma once

#include <string>
#include <vector>

#include "tuning/expression/params.hpp"
#include "tuning/space.hpp"

namespace cukiln::tuning {

struct Constraint {
  std::string expression;
  /// Opens a message about it.
  std::string where{};
};

/// What a configuration must make true, with the parameters that the expressions may use.
struct Constraints {
  WrittenParams params{};
  std::vector<Constraint> list{};

  /// False also if one can't be evaluated, as when it divides by zero.
  bool hold_with(const Assignments& settings) const;
  /// The points of `space` that meet them all, in ascending order. Throws `ArgumentError` if one
  /// can't be evaluated, or leaves no point.
  std::vector<Point> allowed_in(const Space& space) const;
};

}  // namespace cukiln::tuning
