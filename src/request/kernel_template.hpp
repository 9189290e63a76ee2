#pragma once

#include <string>
#include <tuple>
#include <vector>

namespace cukiln::compile {

/// One overload of a kernel template, as it is stored. `TemplateInfo` explains the members.
struct KernelTemplate {
  struct TemplateParam {
    std::string name;
    bool is_type = false;
    bool is_pack = false;
    std::string default_argument{};

    static auto fields(auto& self) {
      return std::tie(self.name, self.is_type, self.is_pack, self.default_argument);
    }
  };

  struct KernelParam {
    std::string name;
    std::string base_type{};
    bool is_pointer = false;
    bool is_const = false;
    bool is_pack = false;

    static auto fields(auto& self) {
      return std::tie(self.name, self.base_type, self.is_pointer, self.is_const, self.is_pack);
    }
  };

  /// Its qualified name, and then those that `using`, aliases and inline namespaces give it.
  std::vector<std::string> names;
  std::vector<TemplateParam> template_params;
  std::vector<KernelParam> params;

  static auto fields(auto& self) { return std::tie(self.names, self.template_params, self.params); }
};

}  // namespace cukiln::compile
