#include "runner/run/stopwatch.hpp"

#include <algorithm>

#include "driver/context.hpp"
#include "tuning/samples.hpp"

namespace cukiln::runner {
namespace {

Owned<CUevent> new_event() {
  Owned<CUevent> event(CUKILN_CU_FUNCTION(cuEventDestroy, 4000));
  CUKILN_CU_AT(cuEventCreate, 2000, event.receiver(), CU_EVENT_DEFAULT);
  return event;
}

std::size_t l2_bytes() {
  int bytes = 0;
  CUKILN_CU(cuDeviceGetAttribute, &bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
            driver::current_device());
  return bytes;
}

}  // namespace

Stopwatch::Stopwatch(const ArrayKernels& kernels)
    : kernels_(kernels), start_(new_event()), end_(new_event()), ballast_(3 * l2_bytes()) {}

double Stopwatch::time(Cache cache, std::size_t calls, const std::function<void()>& queue) const {
  kernels_.stall(std::chrono::microseconds(100 + 10 * calls));  // a call takes about 3
  if (cache == Cache::flushed) kernels_.read_through(ballast_);
  CUKILN_CU_AT(cuEventRecord, 2000, start_.get(), nullptr);
  queue();
  CUKILN_CU_AT(cuEventRecord, 2000, end_.get(), nullptr);
  synchronize();
  float milliseconds = 0;
  CUKILN_CU_AT(cuEventElapsedTime, 2000, &milliseconds, start_.get(), end_.get());
  return milliseconds;
}

double Stopwatch::copy_gb_per_s() {
  if (copy_gb_per_s_ > 0) return copy_gb_per_s_;
  std::size_t free = 0;
  std::size_t total = 0;
  CUKILN_CU_AT(cuMemGetInfo, 3020, &free, &total);
  const std::size_t bytes = std::min(std::size_t{1} << 30, free / 4 / 4096 * 4096);
  const Buffer<char> both(2 * bytes);
  const auto from = reinterpret_cast<CUdeviceptr>(both.data());
  std::vector<double> samples(7);
  for (auto& sample : samples) {
    sample = time(Cache::flushed, 1,
                  [&] { CUKILN_CU(cuMemcpyAsync, from + bytes, from, bytes, nullptr); });
  }
  return copy_gb_per_s_ = 2e-6 * static_cast<double>(bytes) / summarize(samples).median;
}

}  // namespace cukiln::runner
