#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/context.hpp"
#include "support/threads.hpp"

namespace cukiln::driver {

struct LoadedModule {
  CUmodule handle = nullptr;
  Home home;
};

/// Loads and unloads modules. The driver waits for all queued work before it does either, so a
/// module never goes where its last handle is dropped: it is retired, and goes at the next load in
/// its context, which waits anyway. Thread-safe.
class ModuleLoader {
 public:
  ModuleLoader() = default;
  ModuleLoader(const ModuleLoader&) = delete;
  ModuleLoader& operator=(const ModuleLoader&) = delete;
  /// Unloads what it can reach from this thread. The rest goes with its context.
  ~ModuleLoader();

  /// `code` is PTX or a cubin whose checksum has been verified: the driver takes no length.
  /// `stream` is where the caller is about to queue work. An error ends with the driver's JIT log.
  LoadedModule load(const ContextScope& context, const std::string& code, CUstream stream,
                    std::string_view subject);

  void retire(const LoadedModule& module) noexcept;

 private:
  void unload_retired(ContextId context, CUstream stream);

  ForkSafeMutex mutex_;
  std::vector<LoadedModule> retired_;
};

}  // namespace cukiln::driver
