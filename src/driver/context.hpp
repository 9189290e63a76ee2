#pragma once

#include <atomic>
#include <functional>

#include "driver/api.hpp"

namespace cukiln::driver {

/// Unique for the life of the process, unlike a `CUcontext`, which a device reset reuses.
using ContextId = unsigned long long;

/// The context that a resource dies with.
struct Home {
  ContextId context = 0;
  CUdevice device = 0;

  friend bool operator==(const Home&, const Home&) = default;
};

/// For its lifetime a context is current: the thread's own or, with none, device 0's primary one.
/// It leaves the thread as it found it.
class ContextScope {
 public:
  static constexpr ContextId kUnknown = ~ContextId{0};

  /// That of the current context. `kUnknown` if it takes a scope to find or make one.
  static ContextId quick_id(const Api& cuda) {
    ContextId id = 0;
    // A call that fails takes over a microsecond, so where that is likely, it is not made.
    if (had_no_context.load(std::memory_order_relaxed)) return kUnknown;
    return cuda.cuCtxGetId(nullptr, &id) == CUDA_SUCCESS ? id : kUnknown;
  }

  ContextScope() : api_(api()), id_(quick_id(api_)) {
    if (id_ == kUnknown) find_context();
  }
  /// Makes a given context current instead.
  explicit ContextScope(CUcontext context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    CUcontext popped = nullptr;
    if (pushed_) api_.cuCtxPopCurrent(&popped);
  }

  const Api& cuda() const { return api_; }
  ContextId id() const { return id_; }
  Home home() const;

 private:
  void find_context();
  void push(CUcontext context);

  static inline std::atomic<bool> had_no_context = false;

  const Api& api_;
  ContextId id_ = 0;
  bool pushed_ = false;
};

/// Like the CUDA runtime, we never release it, so memory and modules outlive any one call.
/// Throws `ArgumentError` if there is no such GPU.
CUcontext primary_context(int ordinal);

/// Whether a context is current, and is on that GPU.
bool is_current_on(int ordinal);

/// The device of the context that a `ContextScope` would use. It creates no context.
CUdevice current_device();

/// For destructors: calls `release` with the home context current and the capture mode relaxed.
/// It does nothing unless that context is current already or is a live primary one. The handle of
/// any other may dangle, and the resource then goes with its context.
void release_at(const Home& home, const std::function<void()>& release) noexcept;

}  // namespace cukiln::driver
