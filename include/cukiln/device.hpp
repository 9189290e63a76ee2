#pragma once

#include <cukiln/export.h>

namespace cukiln {

/// Chooses the GPU for what this thread does during its lifetime. If the current context is on that
/// GPU, it stays. Otherwise the GPU's primary context, which the CUDA runtime uses, takes its
/// place.
class CUKILN_API DeviceScope {
 public:
  /// Throws `UnavailableError` with no GPU, and `ArgumentError` if there is none of that ordinal.
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  bool has_switched_ = false;
};

}  // namespace cukiln
