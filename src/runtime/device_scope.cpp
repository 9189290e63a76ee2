#include <cukiln/device.hpp>

#include "driver/context.hpp"

namespace cukiln {

DeviceScope::DeviceScope(int ordinal) {
  if (driver::is_current_on(ordinal)) return;
  CUKILN_CU(cuCtxPushCurrent, driver::primary_context(ordinal));
  has_switched_ = true;
}

DeviceScope::~DeviceScope() {
  CUcontext popped = nullptr;
  if (has_switched_) driver::api().cuCtxPopCurrent(&popped);
}

}  // namespace cukiln
