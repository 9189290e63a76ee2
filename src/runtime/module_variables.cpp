#include "runtime/module_variables.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/capture.hpp"
#include "driver/device.hpp"
#include "driver/memory.hpp"

namespace cukiln::detail {
namespace {

// The symbol of a static variable may differ between two compiles, so the name is preferred.
const std::string& identity_of(const compile::Variable& variable,
                               const compile::Artifact& artifact) {
  const auto namesakes =
      std::ranges::count(artifact.variables, variable.name, &compile::Variable::name);
  return namesakes == 1 ? variable.name : variable.symbol;
}

}  // namespace

// `write` and `read` wait for the stream before they lock, so that launches go on meanwhile.
void ModuleVariables::write(const compile::Variable& variable, std::span<const std::byte> host,
                            CUstream stream) {
  const driver::ContextScope context;
  driver::wait_for(stream);
  const BoundVariable bound = bind(variable, stream);
  const std::lock_guard lock(*bound.mutex);
  if (roles_.is_specialized()) {
    bound.variable->write_one(*bound.copy, host, stream);
  } else {
    bound.variable->write_all(host, stream);
  }
}

void ModuleVariables::read(const compile::Variable& variable, std::span<std::byte> host,
                           CUstream stream) {
  const driver::ContextScope context;
  driver::wait_for(stream);
  const BoundVariable bound = bind(variable, stream);
  const std::lock_guard lock(*bound.mutex);
  const VariableCopy& current =
      bound.variable->current_for(*bound.copy, host_role(variable, bound));
  driver::copy(host.data(), current.address, host.size(), stream);
}

void* ModuleVariables::address_of(const compile::Variable& variable) {
  const driver::ContextScope context;
  const BoundVariable bound = bind(variable, nullptr);
  const std::lock_guard lock(*bound.mutex);
  if (roles_.is_specialized()) bound.variable->separate(*bound.copy, host_role(variable, bound));
  const VariableAccess access{VariableRole::unknown, VariableAccess::Time::any};
  bound.variable->check(*bound.copy, access);
  bound.variable->prepare(*bound.copy, access);
  return bound.copy->address;
}

KernelVariables ModuleVariables::of_kernel(const compile::CompiledKernel& kernel, CUstream stream) {
  KernelVariables variables;
  if (!artifact().has_state) return variables;
  for (const auto& [variable, role] : roles_.of_kernel(kernel)) {
    try {
      BoundVariable bound = bind(*variable, stream);
      bound.role = role;
      variables.add(bound);
    } catch (const DriverError& error) {
      if (error.code() != CUDA_ERROR_NOT_FOUND) throw;  // else the assembler found it unused
    }
  }
  return variables;
}

BoundVariable ModuleVariables::bind(const compile::Variable& variable, CUstream stream) {
  const driver::ContextScope context;
  const int capability = driver::describe(driver::current_device()).capability;
  const CUmodule module = image_->module_in(context, capability, stream, label_);

  ContextVariables& all = program_->in(context.id());
  const std::lock_guard lock(all.mutex);
  const std::pair key(identity_of(variable, artifact()), variable.size);
  SharedVariable& shared =
      all.variables.try_emplace(key, variable.name, variable.size).first->second;
  if (VariableCopy* copy = shared.find(*image_)) return {&all.mutex, &shared, copy};

  const driver::RelaxedCapture relaxed;  // with lazy loading, this is where the data is loaded
  CUdeviceptr address = 0;
  std::size_t ignored = 0;
  driver::check(
      context.cuda().cuModuleGetGlobal(&address, &ignored, module, variable.symbol.c_str()),
      "cuModuleGetGlobal", variable.name);
  return {&all.mutex, &shared,
          &shared.add({image_, reinterpret_cast<void*>(address), label_, roles_.is_specialized(),
                       roles_.has_variant()})};
}

// Reading the PTX takes time, and the role matters only once another copy has been written.
VariableRole ModuleVariables::host_role(const compile::Variable& variable,
                                        const BoundVariable& bound) {
  // A variant ran in place of this module's kernel, so its value is the one that the host expects.
  if (!bound.copy->is_of_variant && bound.variable->is_written_only_by_variants())
    return VariableRole::reads;
  return bound.variable->is_written_beside(*bound.copy) ? roles_.of_host(variable)
                                                        : VariableRole::reads;
}

}  // namespace cukiln::detail
