#include "tuning/space.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

namespace cukiln::tuning {
namespace {

constexpr std::uint64_t kMaxConfigurations = 10'000'000;

}  // namespace

Space::Space(std::vector<Axis> its_axes) : axes(std::move(its_axes)) {
  for (const auto& axis : axes) {
    if (axis.values.size() * size > kMaxConfigurations) {
      throw ArgumentError(
          "it has more than 10^7 configurations before constraints, which is the limit");
    }
    size *= static_cast<Point>(axis.values.size());
  }
  Point stride = size;
  for (auto& axis : axes) axis.stride = stride /= static_cast<Point>(axis.values.size());
}

Assignments Space::settings_at(Point point) const {
  Assignments settings;
  for (const auto& axis : axes) settings.push_back({axis.name, axis.values[axis.choice_at(point)]});
  return settings;
}

std::optional<Point> Space::point_of(const Assignments& settings) const {
  if (settings.size() != axes.size()) return std::nullopt;
  Point point = 0;
  for (const auto& axis : axes) {
    const std::string* value = find_value(settings, axis.name);
    if (value == nullptr) return std::nullopt;
    const auto choice = std::find(axis.values.begin(), axis.values.end(), *value);
    if (choice == axis.values.end()) return std::nullopt;
    point += static_cast<Point>(choice - axis.values.begin()) * axis.stride;
  }
  return point;
}

bool Space::allows(Point point) const {
  return std::binary_search(allowed.begin(), allowed.end(), point);
}

}  // namespace cukiln::tuning
