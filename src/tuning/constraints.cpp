#include "tuning/constraints.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <numeric>

#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::tuning {
namespace {

bool is_met(const Constraint& constraint, const Params& params) try {
  return as_real(evaluate(interpolate(constraint.expression, params), params)) != 0;
} catch (const ArgumentError& error) {
  throw ArgumentError(constraint.where + ": " + error.what());
}

// Resolving the parameters for each of millions of configurations would take minutes. But a
// constraint depends on few axes, so it is evaluated once for each combination of those.
class MemoizedConstraint {
 public:
  MemoizedConstraint(const Constraint& constraint, const WrittenParams& written, const Space& space)
      : constraint_(constraint), written_(written), params_(resolve_params(written)) {
    const auto words = names_in(constraint.expression);
    for (const Axis& axis : space.axes) {
      const auto users = users_of(written, axis.name);
      const auto uses_axis = [&](std::string_view word) {
        return users.contains(std::string(word));
      };
      if (std::none_of(words.begin(), words.end(), uses_axis)) continue;
      needs_all_axes_ = needs_all_axes_ || names_a_parameter(axis);
      for (const auto word : words)
        is_direct_ = is_direct_ && (word == axis.name || !uses_axis(word));
      axes_.push_back(&axis);
    }
    if (needs_all_axes_) {
      axes_.clear();
      for (const Axis& axis : space.axes) axes_.push_back(&axis);
    }
    std::size_t combinations = 1;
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
  // A value such as `2 * WARPS` makes its axis depend on others.
  bool names_a_parameter(const Axis& axis) const {
    return std::any_of(axis.values.begin(), axis.values.end(), [&](const auto& value) {
      const auto names = names_in(value);
      return std::any_of(names.begin(), names.end(),
                         [&](auto name) { return params_.contains(name); });
    });
  }

  bool evaluate_at(Point point) {
    Assignments settings;
    for (const Axis* axis : axes_)
      settings.push_back({axis->name, axis->values[axis->choice_at(point)]});
    try {
      set_params(settings);
      return is_met(constraint_, params_);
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
    params_ = resolve_params(with_settings(written_, settings));
    for (const auto& [name, value] : settings) resolved_[{name, value}] = params_.at(name);
  }

  const Constraint& constraint_;
  const WrittenParams& written_;
  Params params_;
  std::vector<const Axis*> axes_;
  bool is_direct_ = true;
  bool needs_all_axes_ = false;
  std::vector<std::optional<bool>> known_;
  std::map<std::pair<std::string, std::string>, ParamValue> resolved_;
};

}  // namespace

bool Constraints::hold_with(const Assignments& settings) const try {
  const Params values = resolve_params(with_settings(params, settings));
  return std::all_of(list.begin(), list.end(),
                     [&](const Constraint& constraint) { return is_met(constraint, values); });
} catch (const ArgumentError&) {
  return false;
}

std::vector<Point> Constraints::allowed_in(const Space& space) const {
  std::vector<Point> allowed(space.size);
  std::iota(allowed.begin(), allowed.end(), 0);
  for (const Constraint& constraint : list) {
    MemoizedConstraint memoized(constraint, params, space);
    std::erase_if(allowed, [&](Point point) { return !memoized.holds_at(point); });
    if (allowed.empty()) throw ArgumentError(constraint.where + ": it leaves no configuration");
  }
  return allowed;
}

}  // namespace cukiln::tuning
