#pragma once

#include <string>
#include <vector>

namespace cukiln::source {

struct Declaration;
struct Outline;

struct KernelDeclaration {
  std::string name;                      ///< Qualified, with anonymous namespaces left out.
  std::vector<std::string> param_names;  ///< Empty for a parameter with no name.
  bool is_template = false;              ///< An explicit specialization too.
  bool is_extern_c = false;              ///< Also inside `extern "C" {}`.
  bool is_definition = false;
  bool has_pack = false;  ///< The last parameter is a pack.
};

/// With anonymous namespaces left out.
std::string qualified_name(const Outline& outline, const Declaration& d);

/// Whether `find_kernels` lists it.
bool is_users_kernel(const Outline& outline, const Declaration& d);

/// The user's `__global__` functions in order, without explicit instantiations.
std::vector<KernelDeclaration> find_kernels(const Outline& outline);

}  // namespace cukiln::source
