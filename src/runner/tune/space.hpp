#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/job/document.hpp"
#include "runner/job/params.hpp"

namespace cukiln::runner {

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

/// The configurations of a job's `tune`.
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

/// An axis that `overrides` names has only that value. Throws `ArgumentError`.
Space read_space(const Document& document, const Overrides& overrides);

/// The names in the job's `tune.space`, if it has one.
std::vector<std::string> axis_names(const Document& document);
/// Whether the job's parameters meet its constraints.
bool meets_constraints(const Document& document, const Overrides& overrides);

}  // namespace cukiln::runner
