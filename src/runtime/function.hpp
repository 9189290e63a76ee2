#pragma once

#include <atomic>
#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "driver/context.hpp"
#include "driver/kernel_call.hpp"
#include "runtime/image.hpp"
#include "runtime/kernel_variables.hpp"
#include "runtime/limits.hpp"
#include "runtime/pointer_check.hpp"

namespace cukiln::detail {

/// Is given each launch that has passed its checks. It must call `queue` once.
using LaunchObserver = std::function<void(const LaunchConfig& config, void** params,
                                          const std::function<void()>& queue)>;

/// One kernel, loaded in one context, which must be current in each call. Thread-safe.
class Function {
 public:
  /// `image` and `name` must outlive it.
  Function(const driver::ContextScope& context, Image& image, const compile::CompiledKernel& entry,
           driver::Device device, KernelVariables variables, CUstream stream,
           std::string_view name);

  const driver::Api& cuda() const { return cuda_; }
  driver::ContextId context() const { return context_; }
  const Limits& limits() const { return limits_; }
  /// `best_block_size` with no dynamic shared memory. It is worked out once.
  int block_size();
  const KernelVariables& variables() const { return variables_; }
  /// For the host's own calls, which may launch it at any time.
  CUfunction hand_out() const;
  /// Only before the first launch. No launch is plain from then on, so the plain path never asks.
  void set_observer(LaunchObserver observer) {
    observer_ = std::move(observer);
    if (observer_) plain_threads_ = 0;
  }

  /// Checks the shape and the pointers, opts in to what the shape needs, and queues the kernel.
  [[gnu::always_inline]] void launch(const LaunchConfig& config, void** params) {
    if (!is_plain(config) || !pointers_.is_known_to_pass(params)) [[unlikely]] {
      return launch_with_all_checks(config, params);
    }
    // The legacy stream can't be captured.
    if (config.stream != nullptr && !is_kept_.load(std::memory_order_relaxed)) {
      keep_if_captured(config.stream);
    }
    queue(config, params);
  }

  /// The same, but for the caller to queue. Nothing if the launch is empty.
  std::optional<driver::KernelCall> checked_call(const LaunchConfig& config, void** params);

 private:
  /// The shape has been checked, so it fits.
  static constexpr unsigned narrow(auto side) { return static_cast<unsigned>(side); }

  /// Whether the shape is valid, and needs no attribute. It may say no to one that is.
  bool is_plain(const LaunchConfig& config) const {
    const auto last = [](std::int64_t side) { return static_cast<std::uint64_t>(side) - 1; };
    const Dim3& grid = config.grid;
    const Dim3& block = config.block;
    return last(grid.x) < kMaxGrid.x && (last(grid.y) | last(grid.z)) < kMaxGrid.y &&
           (last(block.x) | last(block.y)) < kMaxBlock.x && last(block.z) < kMaxBlock.z &&
           volume(block) <= plain_threads_ &&
           config.shared_bytes <= allowed_shared_bytes_.load(std::memory_order_acquire) &&
           !needs_attributes(config);
  }

  static bool needs_attributes(const LaunchConfig& config) {
    return config.cluster != Dim3() || config.cooperative || config.dependent || config.priority ||
           config.shared_carveout;
  }

  void queue(const LaunchConfig& config, void** params) const {
    const Dim3& grid = config.grid;
    const Dim3& block = config.block;
    const CUresult result = cuda_.cuLaunchKernel(
        handle_, narrow(grid.x), narrow(grid.y), narrow(grid.z), narrow(block.x), narrow(block.y),
        narrow(block.z), narrow(config.shared_bytes), config.stream, params, nullptr);
    if (result != CUDA_SUCCESS) driver::fail(result, "cuLaunchKernel", name_);
  }

  void launch_with_all_checks(const LaunchConfig& config, void** params);
  void queue_admitted(const LaunchConfig& config, void** params);
  /// False if the launch is empty.
  bool admit(const LaunchConfig& config, void** params);
  /// Whether the stream is being captured. That is not asked if it can change nothing.
  bool keep_if_captured(CUstream stream);
  driver::KernelCall call_for(const LaunchConfig& config, void** params) const;
  void queue(driver::KernelCall call, CUstream stream) const;
  void check_cooperative(const LaunchConfig& config) const;

  // What a plain launch reads comes first, to share a cache line.
  const driver::Api& cuda_;
  driver::ContextId context_;
  CUfunction handle_ = nullptr;
  /// The largest block of a plain launch, or 0 if the kernel has none.
  int plain_threads_ = 0;
  std::atomic<bool> is_kept_ = false;
  /// The dynamic shared memory that needs no further opt-in.
  std::atomic<std::size_t> allowed_shared_bytes_ = 0;
  PointerCheck pointers_;

  std::atomic<unsigned> launches_on_streams_ = 0;
  std::atomic<int> block_size_ = 0;
  Image& image_;
  std::string_view name_;
  KernelVariables variables_;
  Limits limits_;
  LaunchObserver observer_;
};

}  // namespace cukiln::detail
