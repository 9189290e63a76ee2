#include <cukiln/module.hpp>

#include "request/names.hpp"
#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "runtime/variable_rule.hpp"

namespace cukiln {
namespace {

VariableInfo info_of(const compile::Variable& variable) {
  const compile::Type type = compile::declared_type_of(variable);
  return {variable.name, variable.size, variable.type,
          type.kind == compile::Type::Kind::number ? type.scalar : Scalar::other};
}

}  // namespace

Kernel Module::kernel(std::string_view name) const {
  return detail::Access::make<Kernel>(state_->kernel(compile::canonical_name(name)));
}

std::vector<Kernel> Module::kernels() const {
  std::vector<Kernel> kernels;
  for (auto& kernel : state_->kernels()) {
    kernels.push_back(
        detail::Access::make<Kernel>(std::shared_ptr<detail::KernelState>(state_, &kernel)));
  }
  return kernels;
}

std::vector<std::string> Module::templates() const { return state_->artifact().templates; }
std::vector<std::string> Module::set_aside() const { return state_->artifact().set_aside; }
std::string Module::ptx() const { return state_->ptx(); }
std::string Module::cubin() const { return state_->artifact().cubin; }

std::vector<VariableInfo> Module::variables() const {
  std::vector<VariableInfo> variables;
  for (const auto& variable : state_->artifact().variables) {
    variables.push_back(info_of(variable));
  }
  return variables;
}

VariableInfo Module::variable(std::string_view name) const {
  return info_of(detail::variable_named(*state_, name));
}

void* Module::address(std::string_view name) const {
  return state_->address_of(detail::variable_named(*state_, name).name);
}

}  // namespace cukiln
