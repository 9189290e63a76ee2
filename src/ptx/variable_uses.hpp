// What the kernels of a PTX module do with its variables.
#pragma once

#include <map>
#include <string_view>

#include "ptx/address_flow.hpp"
#include "ptx/outline.hpp"

namespace cukiln::ptx {

struct VariableUses {
  /// By symbol, with those of every function that the kernel can reach. A variable that the kernel
  /// can't touch is absent.
  std::map<std::string_view, Use> variables;
  /// The kernel, or a function that it reaches, is not defined in this PTX.
  bool runs_other_code = false;
};

/// The text must outlive it.
class VariableUseFinder {
 public:
  explicit VariableUseFinder(std::string_view text);

  VariableUses of_kernel(std::string_view symbol);

 private:
  const AddressFlow& flow_of(const Definition& function);
  /// What becomes of an address that starts in this node of the function.
  Use follow(const Definition& function, std::size_t node);

  Outline outline_;
  std::map<std::string_view, const Definition*> functions_;
  std::map<std::string_view, const Declaration*> variables_;
  std::map<std::string_view, AddressFlow> flows_;  // during one call
};

}  // namespace cukiln::ptx
