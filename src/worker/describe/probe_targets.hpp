// What there is to ask the compiler about, going by a source's declarations.
#pragma once

#include <string>
#include <vector>

#include "source/device_code.hpp"
#include "worker/describe/layout_probe.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

struct ProbeTargets {
  struct Variable {
    std::string name;
    /// Its type may have a class or an enum in it.
    bool needs_layout = false;
  };

  std::vector<Variable> variables;
  std::vector<VariableTemplate> variable_templates;
  std::vector<std::string> auto_templates;

  /// Some parameter or variable may have a class or an enum in its type.
  bool needs_layouts = false;
  /// The types of pointers to the non-template kernels that may have such a parameter.
  std::vector<std::string> kernel_types;
  /// What those of overloaded kernels refer to. It follows the source.
  std::string declarations;
  /// Of the classes that those types lead to. If there are very many, the nearest.
  FieldNames fields;
};

/// `names` are those that are asked for.
ProbeTargets find_probe_targets(const source::DeviceCode& device,
                                const std::vector<std::string>& names);

}  // namespace cukiln::compile
