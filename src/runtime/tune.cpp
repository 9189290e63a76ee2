#include <charconv>
#include <cukiln/error.hpp>
#include <cukiln/tune.hpp>
#include <set>

#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "runtime/tune_store.hpp"
#include "tuning/constraints.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln {
namespace {

tuning::Axis checked_axis(const TuneAxis& given) {
  if (given.values.empty())
    throw ArgumentError(formatted("tune: the parameter '{}' has no values", given.name));
  tuning::Axis axis{given.name, {}};
  std::set<std::string> seen;
  for (const TuneValue& value : given.values) {
    if (!seen.insert(axis.values.emplace_back(trimmed(value.text))).second)
      throw ArgumentError(formatted("tune: '{}' lists {} twice", given.name, value.text));
  }
  return axis;
}

tuning::Space checked_space(const TuneSpace& given, const TuneProblem& problem,
                            const TuneOptions& options) {
  if (given.empty()) throw ArgumentError("tune: the space needs a parameter with its values");
  if (options.budget == 0) throw ArgumentError("tune: the budget must be at least 1");
  tuning::Constraints constraints;
  const auto add_param = [&](const std::string& name, const std::string& text) {
    if (!tuning::is_identifier(name))
      throw ArgumentError(formatted("tune: the name '{}' is no C identifier", name));
    if (!constraints.params.emplace(name, tuning::WrittenParam{.text = text, .where = name}).second)
      throw ArgumentError(formatted("tune: two parameters are named '{}'", name));
  };
  for (const auto& [name, value] : problem) add_param(name, value.text);
  std::vector<tuning::Axis> axes;
  axes.reserve(given.size());
  for (const TuneAxis& axis : given) {
    add_param(axis.name, axes.emplace_back(checked_axis(axis)).values.front());
  }
  for (const std::string& expression : options.constraints) {
    constraints.list.push_back({expression, formatted("tune: the constraint '{}'", expression)});
  }
  tuning::Space space(std::move(axes));
  space.allowed = constraints.allowed_in(space);
  return space;
}

}  // namespace

const std::string& Configuration::text(const std::string& name) const {
  if (const auto found = params.find(name); found != params.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(params.size());
  for (const auto& param : params) known.push_back(param.first);
  throw ArgumentError(
      formatted("the space has no parameter '{}'{}", name, tuning::suggestion(name, known)));
}

std::int64_t Configuration::operator[](const std::string& name) const {
  const std::string_view written = text(name);
  std::int64_t value = 0;
  const auto parsed = std::from_chars(written.begin(), written.end(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != written.end())
    throw ArgumentError(formatted("'{}' is {}, which is no integer; use text()", name, written));
  return value;
}

TuneResult tune(const TuneSpace& space, const TuneProblem& problem, const LaunchMaker& make_launch,
                const TuneOptions& options) {
  const tuning::Space points = checked_space(space, problem, options);
  // This comes before any scope of ours, since the function may choose the GPU.
  const Launch first = make_launch(detail::configuration_at(points, points.allowed.front()));
  const driver::ContextScope context;
  const detail::StoredWinner stored(points, problem, first, options);
  if (auto result = stored.find(make_launch)) return std::move(*result);

  detail::SearchInPlace found = detail::search_in_place(points, first, make_launch, options);
  if (found.is_verified) {
    stored.store(found);
  } else {
    const detail::KernelState& kernel = detail::Access::state(first);
    kernel.module().services().compiler.log().warn(formatted(
        "{} is not tuned: its default configuration changes none of its outputs, so one that does "
        "nothing would win. Tune it before the outputs hold their results",
        kernel.name()));
  }
  return std::move(found.result);
}

}  // namespace cukiln
