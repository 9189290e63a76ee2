#pragma once

#include <cstddef>
#include <cukiln/buffer.hpp>
#include <functional>

#include "runner/arrays/array_kernels.hpp"
#include "runner/run/driver_calls.hpp"

namespace cukiln::runner {

enum class Cache { flushed, warm };

/// Times work on the default stream, with events. It refers to its constructor's argument.
class Stopwatch {
 public:
  explicit Stopwatch(const ArrayKernels& kernels);

  /// The milliseconds that the GPU takes for the `calls` launches or copies that `queue` makes.
  /// The GPU is kept waiting until they are all queued, so the host's pace does not count.
  double time(Cache cache, std::size_t calls, const std::function<void()>& queue) const;

  /// The bytes read and written by a large copy within the GPU. It is measured once.
  double copy_gb_per_s();

 private:
  const ArrayKernels& kernels_;
  Owned<CUevent> start_;
  Owned<CUevent> end_;
  /// Reading it drives all else out of the L2 cache, and leaves nothing there to write back.
  Buffer<char> ballast_;
  double copy_gb_per_s_ = 0;
};

}  // namespace cukiln::runner
