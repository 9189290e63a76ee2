#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cache/request.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/module_variables.hpp"
#include "runtime/services.hpp"

namespace cukiln::detail {

/// One request's kernels and variables. A handle to any of its kernels owns it. Thread-safe.
class ModuleState : public std::enable_shared_from_this<ModuleState> {
 public:
  ModuleState(std::shared_ptr<Services> services,
              std::shared_ptr<ProgramVariables> program_variables, compile::Request request,
              compile::Served served);

  const compile::Artifact& artifact() const { return *served_.artifact; }
  const compile::Unit& unit() const { return *request_.unit; }
  Services& services() const { return *services_; }
  Origin origin() const { return served_.origin; }
  /// Without the other specializations of its batch.
  std::string ptx() const;
  std::string log() const { return compile::log_of(artifact(), *request_.unit); }

  std::list<KernelState>& kernels() { return kernels_; }
  /// By a canonical name. Throws `CompileError`, which lists the names that there are.
  std::shared_ptr<KernelState> kernel(std::string_view name);

  /// For another module of the same program.
  compile::Request request_for(std::string name) const {
    return {request_.unit, {std::move(name)}};
  }
  /// The kernel of such a request for a variant. Its module lives as long as this one.
  KernelState& variant(const compile::Request& request, compile::Served served);

  /// Throws `ArgumentError`.
  const compile::Variable& variable(std::string_view name) const;
  /// `host` has the variable's size.
  void write(std::string_view name, std::span<const std::byte> host, CUstream stream);
  void read(std::string_view name, std::span<std::byte> host, CUstream stream);
  void* address_of(std::string_view name);
  /// Dropping it now could lose the values of variables.
  bool holds_state() const { return holds_state_; }

  /// The host has set a variable in this module alone, or taken its address.
  bool has_separate_variables() const { return has_separate_variables_; }

  bool runs_on(const driver::Device& device) const;
  /// Compiles again for a GPU of another architecture, unless the program chose one that runs
  /// there.
  Image& code_for(const driver::Device& device);
  ModuleVariables& variables_for(const driver::Device& device) {
    return *build_for(device).variables;
  }
  /// The code that other modules with the same artifacts use too. None if kernels use variables.
  std::vector<std::shared_ptr<Image>> shared_code();

 private:
  /// Where no kernel uses a variable the code is shared, and variables get an image of their own.
  struct Build {
    std::shared_ptr<Image> code;
    std::unique_ptr<ModuleVariables> variables;
  };

  const Build& build_for(const driver::Device& device);
  /// A variable as it was built for the current GPU.
  std::pair<ModuleVariables&, const compile::Variable&> locate(std::string_view name);
  /// Those of this module, among the kernels of one of its builds.
  VariableRoles::Kernels specializations_in(const compile::Artifact& built) const;

  std::shared_ptr<Services> services_;  // first, since the images need it to the last
  std::shared_ptr<ProgramVariables> program_variables_;
  compile::Request request_;
  compile::Served served_;
  std::atomic<bool> holds_state_ = false;
  std::atomic<bool> has_separate_variables_ = false;
  ForkSafeMutex mutex_;
  std::map<std::string, Build> builds_;                      // by the GPU's architecture
  std::map<Digest, std::shared_ptr<ModuleState>> variants_;  // by their requests' keys
  std::list<KernelState> kernels_;
};

}  // namespace cukiln::detail
