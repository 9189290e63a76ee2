#include "runner/job/job_space.hpp"

#include "runner/job/errors.hpp"
#include "runner/job/words.hpp"

namespace cukiln::runner {
namespace {

std::vector<Axis> read_axes(const Field& space, const Assignments& settings) {
  std::vector<Axis> axes;
  for (const auto& [name, list] : space.members()) {
    Axis& axis = axes.emplace_back(Axis{name, {}});
    std::set<std::string> seen;
    for (const auto& item : list.one_or_more()) {
      const auto& value = axis.values.emplace_back(written_value(item));
      if (!seen.insert(value).second) item.fail(in_quotes(value) + " is listed twice");
    }
    if (const std::string* value = find_value(settings, name)) axis.values = {*value};
  }
  if (axes.empty()) space.fail(R"(needs a parameter with its values, as in {"BLOCK": [128, 256]})");
  return axes;
}

}  // namespace

Space read_space(const Document& document, const Assignments& settings) {
  const Params none;
  const Field field = Field(document, none).at("tune").at("space");
  auto axes = read_axes(field, settings);
  Space space = located(field.where(), [&] { return Space(std::move(axes)); });
  space.allowed = read_constraints(document, settings).allowed_in(space);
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

tuning::Constraints read_constraints(const Document& document, const Assignments& settings) {
  const Params none;
  const auto tune = Field(document, none).find("tune");
  if (!tune) return {};
  tuning::Constraints constraints;
  for (const Field& item : tune->items_at("constraints")) {
    const auto* text = item.raw<std::string>();
    constraints.list.push_back(
        {text != nullptr ? *text : (item.boolean() ? "true" : "false"), item.where()});
  }
  if (!constraints.list.empty()) constraints.params = read_params(document, settings);
  return constraints;
}

}  // namespace cukiln::runner
