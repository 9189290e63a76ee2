#pragma once

#include <atomic>
#include <cukiln/argument.hpp>
#include <cukiln/info.hpp>
#include <cukiln/kernel.hpp>
#include <cukiln/signature.hpp>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "runtime/function.hpp"

namespace cukiln::detail {

class ModuleState;
class Variants;

/// One kernel of a module, in every context that has used it. Thread-safe.
class KernelState {
 public:
  KernelState(ModuleState& module, const compile::CompiledKernel& entry, std::string name);
  ~KernelState();

  ModuleState& module() const { return module_; }
  const compile::CompiledKernel& entry() const { return entry_; }
  Signature signature() const { return signature_; }
  std::span<const compile::Param> params() const { return params_; }
  const std::string& name() const { return name_; }
  const KernelInfo& info();

  /// Loads it there if need be. Otherwise it takes no lock.
  Function& in(const driver::ContextScope& context, CUstream stream = nullptr) {
    Function* function = find(newest_.load(std::memory_order_acquire), context.id());
    return function != nullptr ? *function : load(context, stream);
  }

  /// The generic kernel, if it is quick to see that it is loaded in the current context. Else null.
  Function* loaded_here();

  [[gnu::always_inline]] void launch(const LaunchConfig& config, void** params) {
    KernelState& kernel = has_constants_ ? code_for(config, params, false) : *this;
    if (Loaded* newest = kernel.newest_.load(std::memory_order_acquire)) [[likely]] {
      const auto context = driver::ContextScope::quick_id(newest->function.cuda());
      if (Function* function = find(newest, context)) [[likely]] {
        return function->launch(config, params);
      }
    }
    kernel.load_and_launch(config, params);
  }

  /// The same kernel with these constants too. It lives as long as the generic kernel, and an equal
  /// call gives it again.
  KernelState& specialized(std::vector<std::string> names, const SpecializeOptions& options);
  /// The kernel that runs a launch, which is another only for a specialized one. `must_wait` is as
  /// for `Variants::choose`.
  KernelState& code_for(const LaunchConfig& config, void** params, bool must_wait);
  /// Its name, with nothing compiled.
  std::string name_for(const LaunchConfig& config, void** params) const;
  /// Throws `ArgumentError` if this is a variant, and the launch has other values.
  void check_constants(const LaunchConfig& config, void** params) const;

  /// Those of any GPU of the architecture that it was compiled for.
  Limits typical_limits() const;
  /// The driver's, if the kernel is loaded already or only the driver can tell; else the typical.
  Limits best_known_limits();

 private:
  struct alignas(64) Loaded {
    template <class... Args>
    explicit Loaded(Loaded* its_older, Args&&... args)
        : older(its_older), function(std::forward<Args>(args)...) {}

    Loaded* older;
    Function function;
  };

  struct FixedValues;

  static Function* find(Loaded* loaded, driver::ContextId context) {
    while (loaded != nullptr && loaded->function.context() != context) loaded = loaded->older;
    return loaded != nullptr ? &loaded->function : nullptr;
  }

  Function& load(const driver::ContextScope& context, CUstream stream);
  void load_and_launch(const LaunchConfig& config, void** params);

  Signature signature_;
  std::span<const compile::Param> params_;
  std::atomic<Loaded*> newest_ = nullptr;
  /// One of the next two is set.
  bool has_constants_ = false;
  std::unique_ptr<Variants> variants_;  // of a specialized kernel, which has no code of its own
  std::unique_ptr<FixedValues> fixed_;  // of a variant
  ModuleState& module_;
  const compile::CompiledKernel& entry_;
  std::string name_;
  std::mutex mutex_;
  std::list<Loaded> loaded_;
  std::vector<std::unique_ptr<KernelState>> specialized_;
  std::once_flag info_is_made_;
  KernelInfo info_;
};

}  // namespace cukiln::detail
