#pragma once

#include <memory>
#include <string>

#include "runtime/program_state.hpp"

namespace cukiln::detail {

/// What a `KernelFuture` refers to. Thread-safe.
class PendingKernel {
 public:
  /// `name` is canonical.
  PendingKernel(std::shared_ptr<ProgramState> program, std::string name);

  bool is_ready();
  std::shared_ptr<KernelState> get();

 private:
  std::shared_ptr<ProgramState> program_;
  std::string name_;
  ForkSafeMutex mutex_;
  std::shared_ptr<compile::PendingRequest> pending_;  // until there is a module
  std::shared_ptr<ModuleState> module_;
};

}  // namespace cukiln::detail
