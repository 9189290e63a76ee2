#include "runner/tune/space.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <numeric>

#include "runner/job/errors.hpp"
#include "runner/job/words.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::uint64_t kMaxConfigurations = 10'000'000;

std::vector<Axis> read_axes(const Field& space, const Overrides& overrides) {
  std::vector<Axis> axes;
  for (const auto& [name, list] : space.members()) {
    Axis& axis = axes.emplace_back(Axis{name, {}});
    std::set<std::string> seen;
    for (const auto& item : list.one_or_more()) {
      const auto& value = axis.values.emplace_back(written_value(item));
      if (!seen.insert(value).second) item.fail(in_quotes(value) + " is listed twice");
    }
    if (const auto set = overrides.find(name); set != overrides.end()) axis.values = {set->second};
  }
  if (axes.empty()) space.fail(R"(needs a parameter with its values, as in {"BLOCK": [128, 256]})");
  return axes;
}

// Resolving the parameters for each of millions of configurations would take minutes. But a
// constraint depends on few axes, so it is evaluated once for each combination of those.
class Constraint {
 public:
  Constraint(const Document& document, const Overrides& overrides, const Space& space,
             std::size_t position)
      : document_(document),
        overrides_(overrides),
        position_(position),
        params_(resolve_params(document, overrides)) {
    const std::string text = written_value(field());
    const auto words = names_in(text);
    std::size_t combinations = 1;
    for (const Axis& axis : space.axes) {
      const auto users = users_of(document, overrides, axis.name);
      const auto uses_axis = [&](std::string_view word) {
        return users.contains(std::string(word));
      };
      // A value such as `2 * WARPS` makes its axis depend on others.
      const bool has_names =
          std::any_of(axis.values.begin(), axis.values.end(), [&](const auto& value) {
            const auto names = names_in(value);
            return std::any_of(names.begin(), names.end(),
                               [&](auto name) { return params_.contains(name); });
          });
      if (std::none_of(words.begin(), words.end(), uses_axis)) continue;
      needs_all_axes_ = needs_all_axes_ || has_names;
      for (const auto word : words)
        is_direct_ = is_direct_ && (word == axis.name || !uses_axis(word));
      axes_.push_back(&axis);
    }
    if (needs_all_axes_) {
      axes_.clear();
      for (const Axis& axis : space.axes) axes_.push_back(&axis);
    }
    for (const Axis* axis : axes_) combinations *= axis->values.size();
    known_.resize(combinations);
  }

  bool holds_at(Point point) {
    std::size_t index = 0;
    for (const Axis* axis : axes_) index = index * axis->values.size() + axis->choice_at(point);
    auto& verdict = known_[index];
    if (!verdict) verdict = evaluate_at(point);
    return *verdict;
  }

 private:
  Field field() const { return Field(document_, params_).at("tune").at("constraints")[position_]; }

  bool evaluate_at(Point point) {
    Assignments settings;
    for (const Axis* axis : axes_)
      settings.push_back({axis->name, axis->values[axis->choice_at(point)]});
    try {
      set_params(settings);
      return field().boolean();
    } catch (const ArgumentError& error) {
      if (settings.empty()) throw;
      throw ArgumentError(formatted("{} (with {})", error.what(), spelled(settings)));
    }
  }

  // Where the constraint names only axes and constants, each value need be resolved only once.
  void set_params(const Assignments& settings) {
    bool are_known = is_direct_ && !needs_all_axes_;
    for (const auto& [name, value] : settings) {
      const auto found = resolved_.find({name, value});
      are_known = are_known && found != resolved_.end();
      if (are_known) params_.at(name) = found->second;
    }
    if (are_known) return;
    Overrides overrides = overrides_;
    for (const auto& [name, value] : settings) overrides[name] = value;
    params_ = resolve_params(document_, overrides);
    for (const auto& [name, value] : settings) resolved_[{name, value}] = params_.at(name);
  }

  const Document& document_;
  const Overrides& overrides_;
  std::size_t position_;
  Params params_;
  std::vector<const Axis*> axes_;
  bool is_direct_ = true;
  bool needs_all_axes_ = false;
  std::vector<std::optional<bool>> known_;
  std::map<std::pair<std::string, std::string>, ParamValue> resolved_;
};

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
  const Overrides given = overrides_from(settings);
  if (given.size() != axes.size()) return std::nullopt;
  Point point = 0;
  for (const auto& axis : axes) {
    const auto value = given.find(axis.name);
    if (value == given.end()) return std::nullopt;
    const auto choice = std::find(axis.values.begin(), axis.values.end(), value->second);
    if (choice == axis.values.end()) return std::nullopt;
    point += static_cast<Point>(choice - axis.values.begin()) * axis.stride;
  }
  return point;
}

bool Space::allows(Point point) const {
  return std::binary_search(allowed.begin(), allowed.end(), point);
}

Space read_space(const Document& document, const Overrides& overrides) {
  const Params none;
  const Field tune = Field(document, none).at("tune");
  auto axes = read_axes(tune.at("space"), overrides);
  Space space = located(tune.at("space").where(), [&] { return Space(std::move(axes)); });
  space.allowed.resize(space.size);
  std::iota(space.allowed.begin(), space.allowed.end(), 0);
  const auto constraints = tune.items_at("constraints");
  for (std::size_t n = 0; n < constraints.size(); ++n) {
    Constraint constraint(document, overrides, space, n);
    std::erase_if(space.allowed, [&](Point point) { return !constraint.holds_at(point); });
    if (space.allowed.empty()) constraints[n].fail("it leaves no configuration");
  }
  return space;
}

std::vector<std::string> axis_names(const Document& document) {
  const Params none;
  std::vector<std::string> names;
  if (const auto tune = Field(document, none).find("tune")) {
    for (const auto& axis : tune->members_at("space")) names.push_back(axis.first);
  }
  return names;
}

bool meets_constraints(const Document& document, const Overrides& overrides) {
  const Params params = resolve_params(document, overrides);
  const auto constraints = Field(document, params).at("tune").items_at("constraints");
  return std::all_of(constraints.begin(), constraints.end(),
                     [](const Field& one) { return one.boolean(); });
}

}  // namespace cukiln::runner
