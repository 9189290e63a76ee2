#pragma once

#include <atomic>
#include <cukiln/argument.hpp>
#include <cukiln/info.hpp>
#include <list>
#include <mutex>
#include <span>
#include <string>

#include "runtime/function.hpp"

namespace cukiln::detail {

class ModuleState;

/// One kernel of a module, in every context that has used it. Thread-safe.
class KernelState {
 public:
  KernelState(ModuleState& module, const compile::CompiledKernel& entry, std::string name)
      : module_(module), entry_(entry), name_(std::move(name)) {}

  ModuleState& module() const { return module_; }
  const compile::CompiledKernel& entry() const { return entry_; }
  const std::string& name() const { return name_; }
  const KernelInfo& info();

  /// Loads it there if need be. Otherwise it takes no lock.
  Function& in(const driver::ContextScope& context, CUstream stream = nullptr) {
    for (Loaded* loaded = newest_.load(std::memory_order_acquire); loaded != nullptr;
         loaded = loaded->older) {
      if (loaded->function.context() == context.id()) return loaded->function;
    }
    return load(context, stream);
  }

  void launch(const LaunchConfig& config, void** params) {
    const driver::ContextScope context;
    in(context, config.stream).launch(context.cuda(), config, params);
  }

  /// Those of any GPU of the architecture that it was compiled for.
  Limits typical_limits() const;
  /// The driver's, if the kernel is loaded already or only the driver can tell; else the typical.
  Limits best_known_limits();

 private:
  struct Loaded {
    template <class... Args>
    explicit Loaded(Loaded* its_older, Args&&... args)
        : older(its_older), function(std::forward<Args>(args)...) {}

    Loaded* older;
    Function function;
  };

  Function& load(const driver::ContextScope& context, CUstream stream);

  ModuleState& module_;
  const compile::CompiledKernel& entry_;
  std::string name_;
  std::atomic<Loaded*> newest_ = nullptr;
  std::mutex mutex_;
  std::list<Loaded> loaded_;
  std::once_flag info_is_made_;
  KernelInfo info_;
};

}  // namespace cukiln::detail
