#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

#include "driver/owned.hpp"

namespace cukiln::tuning {

enum class Cache { flushed, warm };

/// Times work on one stream, with events. One context must be current for all its life.
class Stopwatch {
 public:
  /// Each queues a kernel on that stream.
  struct Kernels {
    /// Keeps the stream busy for about that long.
    std::function<void(std::chrono::microseconds)> stall;
    /// Pulls the memory through the L2 cache.
    std::function<void(void* memory, std::size_t bytes)> read_through;
  };

  explicit Stopwatch(Kernels kernels, CUstream stream = nullptr);

  /// The milliseconds that the GPU takes for the `calls` launches or copies that `queue` makes.
  /// The GPU is kept waiting until they are all queued, so the host's pace does not count.
  double time(Cache cache, std::size_t calls, const std::function<void()>& queue) const;

  /// The bytes read and written by a large copy within the GPU. It is measured once.
  double copy_gb_per_s();

 private:
  Kernels kernels_;
  CUstream stream_;
  driver::Owned<CUevent> start_;
  driver::Owned<CUevent> end_;
  /// Reading this memory drives all else out of the L2 cache, and leaves nothing to write back.
  std::size_t flush_bytes_;
  driver::Owned<CUdeviceptr> flush_memory_;
  double copy_gb_per_s_ = 0;
};

}  // namespace cukiln::tuning
