#pragma once

#include <atomic>
#include <memory>

#include "runtime/program_state.hpp"
#include "runtime/spelling.hpp"

namespace cukiln::detail {

/// What a `KernelFuture` refers to. Thread-safe.
class PendingKernel {
 public:
  /// Requests `names.plain`. The result decides about `names.typed`, as in `kernel_named`.
  PendingKernel(std::shared_ptr<ProgramState> program, KernelNames names);

  bool is_ready();
  std::shared_ptr<KernelState> get();
  void cancel();

 private:
  /// The request as it stands in this process. Null once there is a module.
  std::shared_ptr<compile::PendingRequest> current_request();
  /// The plain name's module. Its compile must be over. Throws that compile's error.
  std::shared_ptr<ModuleState> finished_module();
  /// The request for the typed name, which is made on the first call, or null if the plain name
  /// serves. The plain name's compile must be over.
  std::shared_ptr<PendingKernel> typed_kernel();

  std::shared_ptr<ProgramState> program_;
  KernelNames names_;
  std::atomic<bool> is_cancelled_ = false;
  ForkSafeMutex mutex_;
  std::shared_ptr<compile::PendingRequest> pending_;  // until there is a module
  std::shared_ptr<ModuleState> module_;
  std::shared_ptr<PendingKernel> typed_;
};

}  // namespace cukiln::detail
