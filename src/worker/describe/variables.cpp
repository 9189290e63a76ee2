#include "worker/describe/variables.hpp"

#include <algorithm>
#include <utility>

#include "request/names.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// For one that only the kernels instantiated. Empty unless its elements' type is known by its name.
std::string type_by_template(const Variable& variable, const Object& object) {
  const std::string_view name = without_template_arguments(variable.name);
  const auto& templates = object.variable_templates;
  // A specialization may have another type.
  if (name == variable.name || std::ranges::count(templates, name, &VariableTemplate::name) != 1)
    return {};
  const VariableTemplate& declared = *std::ranges::find(templates, name, &VariableTemplate::name);
  const auto arguments =
      split_signature(formatted("({})", variable.name.substr(name.size() + 1, variable.name.size() -
                                                                                  name.size() - 2)))
          .types;
  std::string type = declared.type;
  for (std::size_t at = 0; at < std::min(arguments.size(), declared.parameters.size()); ++at) {
    if (declared.parameters[at] == declared.type) type = arguments[at];
  }
  const std::uint64_t size = type_named(type).size;
  if (size == 0 || variable.size % size != 0) return {};
  return size == variable.size ? type : formatted("{} [{}]", type, variable.size / size);
}

}  // namespace

Variable describe_variable(const ptx::Declaration& declared, std::string name,
                           const Object& object) {
  Variable variable{std::move(name), std::string(declared.name), declared.size};
  for (const auto& [asked, symbol] : object.specializations) {
    if (symbol == variable.symbol) variable.requested_as.push_back(asked);
  }
  auto probed = object.types.variables.find(variable.symbol);
  if (probed == object.types.variables.end()) probed = object.types.variables.find(variable.name);
  if (probed != object.types.variables.end()) {
    variable.type = probed->second.type;
    variable.layout = probed->second.layout;
  }
  if (variable.type.empty()) variable.type = type_by_template(variable, object);
  // The compiler declares a struct or an array as bytes.
  if (variable.type.empty() && (object.is_ptx || !declared.is_array)) variable.type = declared.type;
  return variable;
}

}  // namespace cukiln::compile
