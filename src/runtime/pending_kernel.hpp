#pragma once

#include <atomic>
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
  void cancel();

 private:
  /// The request as it stands in this process. Null once there is a module.
  std::shared_ptr<compile::PendingRequest> current_request();

  std::shared_ptr<ProgramState> program_;
  std::string name_;
  std::atomic<bool> is_cancelled_ = false;
  ForkSafeMutex mutex_;
  std::shared_ptr<compile::PendingRequest> pending_;  // until there is a module
  std::shared_ptr<ModuleState> module_;
};

}  // namespace cukiln::detail
