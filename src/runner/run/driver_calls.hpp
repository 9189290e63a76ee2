// Driver functions that only the runner needs, so that the library does not ask for them.
#pragma once

#include <utility>

#include "driver/api.hpp"

namespace cukiln::runner {

/// Throws `UnavailableError`.
void* driver_function(const char* name, int version);

/// Owns a handle that `destroy` releases.
template <class Handle>
class Owned {
 public:
  using Destroy = CUresult (*)(Handle);

  explicit Owned(Destroy destroy) : destroy_(destroy) {}
  Owned(Owned&& other) noexcept
      : destroy_(other.destroy_), handle_(std::exchange(other.handle_, Handle{})) {}
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    if (handle_ != Handle{}) destroy_(handle_);
  }

  Handle get() const { return handle_; }
  /// For the call that creates it.
  Handle* receiver() { return &handle_; }

 private:
  Destroy destroy_;
  Handle handle_{};
};

}  // namespace cukiln::runner

/// A function at the version of its type, looked up once. `name` is never expanded, since cuda.h
/// renames some functions.
#define CUKILN_CU_FUNCTION(name, version) CUKILN_CU_LOOK_UP(#name, PFN_##name##_v##version, version)
/// Calls one, and throws `DriverError` if it fails.
#define CUKILN_CU_AT(name, version, ...)                                                           \
  ::cukiln::driver::check(CUKILN_CU_LOOK_UP(#name, PFN_##name##_v##version, version)(__VA_ARGS__), \
                          #name)

#define CUKILN_CU_LOOK_UP(text, Function, version)                               \
  ([] {                                                                          \
    static void* const found = ::cukiln::runner::driver_function(text, version); \
    return reinterpret_cast<Function>(found);                                    \
  }())
