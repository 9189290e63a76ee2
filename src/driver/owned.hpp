#pragma once

#include <utility>

#include "driver/api.hpp"

namespace cukiln::driver {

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

}  // namespace cukiln::driver
