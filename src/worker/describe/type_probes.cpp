#include "worker/describe/type_probes.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {

TypeProbes::TypeProbes(ProbeTargets targets, bool may_use_templates)
    : targets_(std::move(targets)) {
  targets_.needs_layouts = targets_.needs_layouts && may_use_templates;
  for (const ProbeTargets::Variable& variable : targets_.variables) {
    add({.is_variable = true, .name = variable.name, .has_layout = variable.needs_layout},
        variable_type(source_spelling(variable.name)));
  }
  if (!targets_.needs_layouts) return;
  for (const std::string& type : targets_.kernel_types) add({.has_layout = true}, type);
}

void TypeProbes::add_kernel(const std::string& expression, std::size_t position) {
  if (!targets_.needs_layouts) return;
  const bool is_pointer = expression.starts_with("static_cast<");
  add({.position = position, .has_layout = true},
      formatted("decltype({}{})", is_pointer ? "" : "&", expression));
}

void TypeProbes::add_variable(const std::string& expression, std::size_t position) {
  add({.is_variable = true, .position = position, .has_layout = true}, variable_type(expression));
}

void TypeProbes::add(Subject subject, const std::string& type) {
  subject.first = expressions_.size();
  subject.has_layout = subject.has_layout && targets_.needs_layouts;
  expressions_.push_back(optional_probe(type));
  if (subject.has_layout) {
    const auto both =
        layout_expressions(subject.is_variable ? formatted("void (*)({}*)", type) : type);
    expressions_.insert(expressions_.end(), both.begin(), both.end());
  }
  subjects_.push_back(std::move(subject));
}

std::string TypeProbes::declarations() const {
  if (std::ranges::none_of(subjects_, &Subject::has_layout)) return {};
  return formatted("#line 1 \"{}\"\n{}{}", kOptionalMark, targets_.declarations,
                   layout_declarations(targets_.fields));
}

ProbedTypes TypeProbes::read(std::span<const std::string> symbols) const {
  const auto own = symbols.last(expressions_.size());
  ProbedTypes found;
  for (const Subject& subject : subjects_) {
    const std::string& type = own[subject.first];
    std::vector<Type> layouts;
    if (subject.has_layout)
      layouts = probed_layouts(own[subject.first + 1], own[subject.first + 2], targets_.fields);
    if (subject.is_variable) {
      auto& variable =
          found.variables[subject.position ? symbols[*subject.position] : subject.name];
      variable.type = probed_type(type);
      if (layouts.size() == 1 && layouts[0].parts.size() == 1)
        variable.layout = std::move(layouts[0].parts[0]);
    } else if (subject.position) {
      found.layouts[symbols[*subject.position]] = std::move(layouts);
    } else if (const auto types = probed_types(type)) {
      found.layouts[ProbedTypes::key_of(*types)] = std::move(layouts);
    }
  }
  return found;
}

}  // namespace cukiln::compile
