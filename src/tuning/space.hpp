#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tuning/assignments.hpp"

namespace cukiln::tuning {

/// A configuration's number. The first axis changes slowest.
using Point = std::uint32_t;

struct Axis {
  std::string name;
  /// As they are written.
  std::vector<std::string> values;
  /// The distance between points that differ by one step along it.
  Point stride = 1;

  std::size_t choice_at(Point point) const { return point / stride % values.size(); }
};

/// Every combination of the axes' values, and which of them may be tried.
struct Space {
  /// Sets the strides, and allows nothing yet. Throws `ArgumentError` past the limit on its size.
  explicit Space(std::vector<Axis> its_axes);

  Assignments settings_at(Point point) const;
  /// Nothing unless they give each axis one of its values, and name nothing else.
  std::optional<Point> point_of(const Assignments& settings) const;
  bool allows(Point point) const;

  std::vector<Axis> axes;
  /// Before constraints.
  Point size = 1;
  /// In ascending order.
  std::vector<Point> allowed;
};

}  // namespace cukiln::tuning
