#include "runner/job/params.hpp"

#include "runner/job/words.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

using tuning::WrittenParam;

void mark_as_integers(std::string_view expression, WrittenParams& params) {
  for (const auto name : tuning::names_in(expression)) {
    const auto found = params.find(name);
    if (found != params.end()) found->second.type = WrittenParam::Type::integer;
  }
}

// Outside `${}`, a name is the source's, even if a parameter has it too.
void mark_inserted_as_integers(std::string_view text, WrittenParams& params) {
  for (const auto piece : split(text, '}')) {
    const auto open = piece.find("${");
    if (open != std::string_view::npos) mark_as_integers(piece.substr(open), params);
  }
}

void find_integers(const Field& root, WrittenParams& params) {
  const auto mark = [&](const Field& object, std::string_view key) {
    const auto field = object.find(key);
    if (!field) return;
    for (const auto& item : field->one_or_more()) {
      if (const auto* text = item.raw<std::string>()) mark_as_integers(*text, params);
    }
  };
  for (const auto* group : {"buffers", "globals"}) {
    for (const auto& array : root.members_at(group)) mark(array.second, "shape");
  }
  for (const auto* group : {"launches", "reference"}) {
    for (const auto& launch : root.items_at(group)) {
      for (const auto* key : {"grid", "problem", "block", "cluster", "shared"}) mark(launch, key);
      const auto kernel = launch.find("kernel");
      if (const auto* name = kernel ? kernel->raw<std::string>() : nullptr)
        mark_inserted_as_integers(*name, params);
    }
  }
}

}  // namespace

std::string written_value(const Field& field) {
  if (const auto* text = field.raw<std::string>()) return *text;
  if (field.raw<Number>() == nullptr && field.raw<bool>() == nullptr) {
    field.fail("expected a number, a boolean or a string");
  }
  return field.code();
}

WrittenParams read_params(const Document& document, const Assignments& settings) {
  const Params none;
  const Field root(document, none);
  WrittenParams params;
  std::vector<std::string> names;
  const auto add = [&](const std::string& name, const Field& field) {
    if (!tuning::is_identifier(name)) field.fail("a parameter's name must be a C identifier");
    if (name == "i") field.fail("'i' is the index in formulas; give the parameter another name");
    const auto* number = field.raw<Number>();
    const bool is_real = number != nullptr && std::holds_alternative<double>(*number);
    params[name] = {written_value(field),
                    is_real ? WrittenParam::Type::real : WrittenParam::Type::as_spelled,
                    field.where()};
    names.push_back(name);
  };
  for (const auto& [name, field] : root.members_at("params")) add(name, field);
  if (const auto tune = root.find("tune")) {
    for (const auto& [name, values] : tune->members_at("space")) {
      if (!params.contains(name)) add(name, values.one_or_more()[0]);
    }
  }
  for (const auto& [name, value] : settings) {
    if (params.contains(name)) continue;
    root.fail("there is no parameter " + in_quotes(name) + " to set" + suggestion(name, names));
  }
  find_integers(root, params);
  return with_settings(std::move(params), settings);
}

Params resolve_params(const Document& document, const Assignments& settings) {
  return tuning::resolve_params(read_params(document, settings));
}

}  // namespace cukiln::runner
