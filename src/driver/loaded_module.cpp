#include "driver/loaded_module.hpp"

#include <array>

#include "driver/capture.hpp"
#include "support/text.hpp"
#include "support/trace.hpp"

namespace cukiln::driver {

ModuleLoader::~ModuleLoader() {
  while (!retired_.empty()) {
    const Home home = retired_.back().home;
    release_at(home, [&] { unload_retired(home.context, nullptr); });
    std::erase_if(retired_, [&](const auto& module) { return module.home == home; });
  }
}

LoadedModule ModuleLoader::load(const ContextScope& context, const std::string& code,
                                CUstream stream, std::string_view subject) {
  const TraceRange range("load");
  const RelaxedCapture relaxed;
  unload_retired(context.id(), stream);
  LoadedModule module{nullptr, context.home()};
  std::array<char, 8192> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  const CUresult result = context.cuda().cuModuleLoadDataEx(
      &module.handle, code.c_str(), options.size(), options.data(), values.data());
  if (result != CUDA_SUCCESS) fail(result, "cuModuleLoadDataEx", subject, trimmed(log.data()));
  return module;
}

void ModuleLoader::retire(const LoadedModule& module) noexcept {
  const std::lock_guard lock(mutex_);
  retired_.push_back(module);
}

// `context` is current, and the capture mode is relaxed.
void ModuleLoader::unload_retired(ContextId context, CUstream stream) {
  const Api& cuda = api();
  std::vector<CUmodule> modules;
  {
    const std::lock_guard lock(mutex_);
    if (retired_.empty() || is_capturing(cuda, stream) || is_capturing(cuda, nullptr)) return;
    std::erase_if(retired_, [&](const LoadedModule& module) {
      if (module.home.context == context) modules.push_back(module.handle);
      return module.home.context == context;
    });
  }
  for (CUmodule module : modules) cuda.cuModuleUnload(module);
}

}  // namespace cukiln::driver
