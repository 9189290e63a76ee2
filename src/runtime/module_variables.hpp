#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "runtime/kernel_variables.hpp"
#include "runtime/program_variables.hpp"
#include "runtime/variable_roles.hpp"

namespace cukiln::detail {

/// The variables of one module, as built for one architecture, in every context. Each call loads
/// the image into the current context if need be. Thread-safe.
class ModuleVariables {
 public:
  ModuleVariables(std::shared_ptr<ProgramVariables> program, std::shared_ptr<Image> image,
                  VariableRoles::Kernels specializations, std::string label)
      : program_(std::move(program)),
        image_(std::move(image)),
        roles_(image_->artifact(), std::move(specializations)),
        label_(std::move(label)) {}

  /// Variables and kernels in the other calls are this artifact's.
  const compile::Artifact& artifact() const { return image_->artifact(); }

  void write(const compile::Variable& variable, std::span<const std::byte> host, CUstream stream);
  void read(const compile::Variable& variable, std::span<std::byte> host, CUstream stream);
  void* address_of(const compile::Variable& variable);
  KernelVariables of_kernel(const compile::CompiledKernel& kernel, CUstream stream);

 private:
  BoundVariable bind(const compile::Variable& variable, CUstream stream);
  /// The role in which the host reads a copy. The variable's mutex is held.
  VariableRole host_role(const compile::Variable& variable, const BoundVariable& bound);

  std::shared_ptr<ProgramVariables> program_;
  std::shared_ptr<Image> image_;
  VariableRoles roles_;
  std::string label_;
};

}  // namespace cukiln::detail
