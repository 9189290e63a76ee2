#include <cukiln/device.hpp>

#include "driver/context.hpp"

namespace cukiln {

DeviceScope::DeviceScope(int ordinal) {
  const driver::Api& cuda = driver::api();
  // Asking for the device with no context is a call that fails, which takes over a microsecond.
  CUcontext current = nullptr;
  CUdevice device = 0;
  if (cuda.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current != nullptr &&
      cuda.cuCtxGetDevice(&device) == CUDA_SUCCESS && device == ordinal) {
    return;
  }
  CUKILN_CU(cuCtxPushCurrent, driver::primary_context(ordinal));
  has_switched_ = true;
}

DeviceScope::~DeviceScope() {
  CUcontext popped = nullptr;
  if (has_switched_) driver::api().cuCtxPopCurrent(&popped);
}

}  // namespace cukiln
