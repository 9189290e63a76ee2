// Kernels' names, as `CUKILN_CAPTURE` lists them and as a captured job spells them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cache/request.hpp"
#include "runtime/capture/json.hpp"

namespace cukiln::capturing {

/// The items of a list, trimmed. A comma within brackets separates nothing, and the list ends at
/// a closing bracket that it did not open.
std::vector<std::string_view> list_items(std::string_view text);

/// `fill` of `ns::fill<7>`.
std::string plain_name(std::string_view kernel);
/// Whether `wanted` is the kernel's name, with or without its namespace and template arguments.
bool is_named(std::string_view kernel, std::string_view wanted);

/// An identifier like `wish` that is not in `taken`, to which it is added.
std::string unique_name(std::string_view wish, std::set<std::string>& taken);

struct KernelWithParams {
  /// As in `"fill<${N}>"`.
  Json kernel;
  /// The members of the job's `params`.
  std::vector<std::string> params;
};

/// Makes a parameter of each template argument, under the source's name for it if that is found.
KernelWithParams with_params(std::string_view kernel, const compile::Unit& unit,
                             std::set<std::string>& taken);

}  // namespace cukiln::capturing
