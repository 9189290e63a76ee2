#pragma once

#include <string>
#include <vector>

namespace cukiln::source {

struct Outline;

struct KernelDeclaration {
  std::string name;                      ///< Qualified, with anonymous namespaces left out.
  std::vector<std::string> param_names;  ///< Empty for a parameter with no name.
  bool is_template = false;              ///< An explicit specialization too.
  bool is_extern_c = false;              ///< Also inside `extern "C" {}`.
  bool is_definition = false;
  bool has_pack = false;  ///< The last parameter is a pack.
};

/// The user's `__global__` functions in order, without explicit instantiations.
std::vector<KernelDeclaration> find_kernels(const Outline& outline);

}  // namespace cukiln::source
