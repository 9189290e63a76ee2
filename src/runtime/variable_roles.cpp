#include "runtime/variable_roles.hpp"

#include <algorithm>

#include "ptx/cubin.hpp"
#include "request/variant.hpp"

namespace cukiln::detail {
namespace {

VariableRole role_for(const ptx::Use& use) {
  if (use.writes) return use.reads || use.escapes ? VariableRole::updates : VariableRole::stores;
  return use.escapes ? VariableRole::unknown : VariableRole::reads;
}

}  // namespace

bool VariableRoles::has_variant() const {
  return std::ranges::any_of(specializations_, [](const compile::CompiledKernel* kernel) {
    return compile::is_variant(kernel->names.front());
  });
}

std::vector<std::pair<const compile::Variable*, VariableRole>> VariableRoles::of_kernel(
    const compile::CompiledKernel& kernel) {
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<const compile::Variable*, VariableRole>> roles;
  for (const compile::Variable& variable : artifact_.variables) {
    ptx::Use use = use_by(kernel, variable);
    if (use == ptx::Use()) continue;
    roles.emplace_back(&variable, role_for(use |= use_by_specializations(variable)));
  }
  return roles;
}

VariableRole VariableRoles::of_host(const compile::Variable& variable) {
  const std::lock_guard lock(mutex_);
  if (is_specialized()) return role_for(use_by_specializations(variable));
  const bool is_updated = std::ranges::any_of(artifact_.entries, [&](const auto& kernel) {
    return !kernel.is_specialization && role_for(use_by(kernel, variable)) == VariableRole::updates;
  });
  return is_updated ? VariableRole::updates : VariableRole::reads;
}

ptx::Use VariableRoles::use_by(const compile::CompiledKernel& kernel,
                               const compile::Variable& variable) {
  if (!finder_) finder_.emplace(artifact_.ptx);
  const auto [known, is_new] = uses_.try_emplace(kernel.symbol);
  if (is_new) known->second = finder_->of_kernel(kernel.symbol);
  const ptx::VariableUses& uses = known->second;
  const auto found = uses.variables.find(variable.symbol);
  ptx::Use use = found == uses.variables.end() ? ptx::Use() : found->second;
  if (!uses.runs_other_code) return use;

  // Linked code with no PTX may do anything that the hardware allows.
  if (!constants_) {
    constants_.emplace();
    for (const auto& declared : compile::outline_of_cubin(artifact_.cubin).variables) {
      if (declared.is_constant) constants_->insert(declared.name);
    }
  }
  return use |= {.reads = true, .escapes = !constants_->contains(variable.symbol)};
}

ptx::Use VariableRoles::use_by_specializations(const compile::Variable& variable) {
  ptx::Use use;
  for (const auto* kernel : specializations_) use |= use_by(*kernel, variable);
  return use;
}

}  // namespace cukiln::detail
