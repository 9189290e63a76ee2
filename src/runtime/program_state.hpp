#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "runtime/module_cache.hpp"
#include "runtime/services.hpp"

namespace cukiln::detail {

struct JitState {
  JitState(const compile::Settings& settings, LogCallback log)
      : services(std::make_shared<Services>(settings, std::move(log))),
        modules(services, settings.max_modules, settings.memory_cache_bytes / 2) {}

  std::shared_ptr<Services> services;
  std::atomic<ProgramId> programs = 0;
  ModuleCache modules;
};

class ProgramState {
 public:
  ProgramState(std::shared_ptr<JitState> jit, std::shared_ptr<const compile::Unit> unit)
      : jit_(std::move(jit)), unit_(std::move(unit)), id_(++jit_->programs) {}
  ProgramState(const ProgramState&) = delete;
  ProgramState& operator=(const ProgramState&) = delete;
  ~ProgramState() { jit_->modules.forget(id_); }

  ProgramId id() const { return id_; }
  const compile::Unit& unit() const { return *unit_; }
  compile::Compiler& compiler() const { return jit_->services->compiler; }
  KernelIndex& index() const { return jit_->modules.index(); }

  /// The request for the module that has the kernels of these canonical names.
  compile::Request request_for(const std::vector<std::string>& names) const;

  std::shared_ptr<ModuleState> find(const compile::Request& request) const {
    return jit_->modules.find(id_, request);
  }
  /// Waits for the request, and throws its error.
  std::shared_ptr<ModuleState> finish(
      const std::shared_ptr<compile::PendingRequest>& pending) const {
    return jit_->modules.add(id_, pending->request, compiler().finish(pending));
  }
  std::shared_ptr<ModuleState> module_for(const std::vector<std::string>& names) const;

 private:
  std::shared_ptr<JitState> jit_;
  std::shared_ptr<const compile::Unit> unit_;
  ProgramId id_;
};

}  // namespace cukiln::detail
