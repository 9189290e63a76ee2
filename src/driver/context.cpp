#include "driver/context.hpp"

#include <array>
#include <atomic>
#include <cukiln/error.hpp>
#include <memory>

#include "driver/capture.hpp"
#include "support/text.hpp"

namespace cukiln::driver {
namespace {

CUcontext retain_primary(int ordinal) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUKILN_CU(cuDeviceGet, &device, ordinal);
  CUKILN_CU(cuDevicePrimaryCtxRetain, &context, device);
  return context;
}

constexpr int kMaxDevices = 256;
std::array<std::atomic<CUcontext>, kMaxDevices> primary_contexts{};

// A device reset leaves its primary context current but destroyed, until someone retains it again.
void revive_primary(const Api& cuda, CUcontext current) {
  if (CUdevice device = 0; cuda.cuCtxGetDevice(&device) == CUDA_SUCCESS) {
    retain_primary(device);
    return;
  }
  int count = 0;
  CUKILN_CU(cuDeviceGetCount, &count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    if (retain_primary(ordinal) == current) return;
    cuda.cuDevicePrimaryCtxRelease(ordinal);
  }
}

}  // namespace

ContextScope::ContextScope(CUcontext context) : api_(api()) {
  CUKILN_CU(cuCtxGetId, context, &id_);
  push(context);
}

Home ContextScope::home() const {
  Home home{id_};
  CUKILN_CU(cuCtxGetDevice, &home.device);
  return home;
}

void ContextScope::find_context() {
  CUcontext context = nullptr;
  check(api_.cuCtxGetCurrent(&context), "cuCtxGetCurrent");
  if (had_no_context != (context == nullptr)) had_no_context = context == nullptr;
  if (context != nullptr) {
    if (api_.cuCtxGetId(context, &id_) == CUDA_SUCCESS) return;
    revive_primary(api_, context);
    return CUKILN_CU(cuCtxGetId, nullptr, &id_);
  }
  context = primary_context(0);
  CUKILN_CU(cuCtxGetId, context, &id_);
  push(context);
}

void ContextScope::push(CUcontext context) {
  check(api_.cuCtxPushCurrent(context), "cuCtxPushCurrent");
  pushed_ = true;
}

CUcontext primary_context(int ordinal) {
  const bool has_slot = ordinal >= 0 && ordinal < kMaxDevices;
  const auto slot = static_cast<std::size_t>(ordinal);
  CUcontext context = has_slot ? primary_contexts[slot].load() : nullptr;
  if (ContextId id = 0; context != nullptr && api().cuCtxGetId(context, &id) == CUDA_SUCCESS) {
    return context;  // otherwise a device reset may have destroyed it
  }
  int count = 0;
  CUKILN_CU(cuDeviceGetCount, &count);
  if (!has_slot || ordinal >= count) {
    throw ArgumentError(formatted("there is no GPU {}; this process sees {}", ordinal, count));
  }
  return primary_contexts[slot] = retain_primary(ordinal);
}

bool is_current_on(int ordinal) {
  const Api& cuda = api();
  // Asking for the device with no context is a call that fails, which takes over a microsecond.
  CUcontext current = nullptr;
  if (cuda.cuCtxGetCurrent(&current) != CUDA_SUCCESS || current == nullptr) return false;
  if (ordinal < 0 || ordinal >= kMaxDevices) return false;
  const CUcontext primary = primary_contexts[static_cast<std::size_t>(ordinal)];
  if (current == primary) return true;

  CUdevice device = 0;
  if (cuda.cuCtxGetDevice(&device) != CUDA_SUCCESS || device != ordinal) return false;
  // Once the primary context is known, one call gives the answer. None is made just for that.
  unsigned flags = 0;
  int is_active = 0;
  if (primary == nullptr) cuda.cuDevicePrimaryCtxGetState(device, &flags, &is_active);
  if (is_active != 0) primary_context(ordinal);
  return true;
}

CUdevice current_device() {
  const Api& cuda = api();
  if (!may_release()) return 0;  // a forked child has no context, but may still compile
  CUdevice device = 0;
  return cuda.cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : 0;
}

void release_at(const Home& home, const std::function<void()>& release) noexcept try {
  if (!may_release()) return;
  const Api& cuda = api();
  const RelaxedCapture relaxed;
  if (ContextId id = 0; cuda.cuCtxGetId(nullptr, &id) == CUDA_SUCCESS && id == home.context) {
    return release();
  }
  unsigned flags = 0;
  int is_active = 0;
  CUKILN_CU(cuDevicePrimaryCtxGetState, home.device, &flags, &is_active);
  if (is_active == 0) return;
  const auto let_go = [&](CUcontext /*primary*/) { cuda.cuDevicePrimaryCtxRelease(home.device); };
  const std::unique_ptr<CUctx_st, decltype(let_go)> primary(retain_primary(home.device), let_go);
  if (const ContextScope scope(primary.get()); scope.id() == home.context) release();
} catch (const Error&) {
  // The context is beyond use, and its resources go with it.
}

}  // namespace cukiln::driver
