#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/variable_uses.hpp"
#include "request/artifact.hpp"
#include "runtime/shared_variable.hpp"

namespace cukiln::detail {

/// What one module does with its variables, as read from its PTX on first use. Thread-safe.
class VariableRoles {
 public:
  using Kernels = std::vector<const compile::CompiledKernel*>;

  /// `specializations` are those of the artifact's kernels that the module was asked for. With none
  /// it is the program's module. The artifact must outlive it.
  VariableRoles(const compile::Artifact& artifact, Kernels specializations)
      : artifact_(artifact), specializations_(std::move(specializations)) {}

  bool is_specialized() const { return !specializations_.empty(); }
  bool has_variant() const;

  /// The variables that the kernel can touch. The module's specializations have one role together,
  /// so that one which stores and one which reads keep their values to themselves.
  std::vector<std::pair<const compile::Variable*, VariableRole>> of_kernel(
      const compile::CompiledKernel& kernel);
  /// The role by which the host sees the variable through this module.
  VariableRole of_host(const compile::Variable& variable);

 private:
  ptx::Use use_by(const compile::CompiledKernel& kernel, const compile::Variable& variable);
  ptx::Use use_by_specializations(const compile::Variable& variable);

  const compile::Artifact& artifact_;
  const Kernels specializations_;
  std::mutex mutex_;
  std::optional<ptx::VariableUseFinder> finder_;
  std::optional<std::set<std::string_view>> constants_;  // of the cubin
  std::map<std::string_view, ptx::VariableUses> uses_;   // by the kernel's symbol
};

}  // namespace cukiln::detail
