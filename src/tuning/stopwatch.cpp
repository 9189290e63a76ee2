#include "tuning/stopwatch.hpp"

#include <algorithm>
#include <utility>

#include "driver/context.hpp"
#include "driver/memory.hpp"
#include "support/text.hpp"
#include "tuning/samples.hpp"

namespace cukiln::tuning {
namespace {

driver::Owned<CUevent> new_event() {
  driver::Owned<CUevent> event(driver::api().cuEventDestroy);
  CUKILN_CU(cuEventCreate, event.receiver(), CU_EVENT_DEFAULT);
  return event;
}

driver::Owned<CUdeviceptr> new_device_memory(std::size_t bytes) {
  driver::Owned<CUdeviceptr> memory(driver::api().cuMemFree);
  if (bytes == 0) return memory;
  driver::check(driver::api().cuMemAlloc(memory.receiver(), bytes), "cuMemAlloc",
                formatted("{} for timing", readable_size(bytes)));
  return memory;
}

std::size_t l2_bytes() {
  int bytes = 0;
  CUKILN_CU(cuDeviceGetAttribute, &bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
            driver::current_device());
  return bytes;
}

}  // namespace

Stopwatch::Stopwatch(Kernels kernels, CUstream stream)
    : kernels_(std::move(kernels)),
      stream_(stream),
      start_(new_event()),
      end_(new_event()),
      flush_bytes_(3 * l2_bytes()),
      flush_memory_(new_device_memory(flush_bytes_)) {}

double Stopwatch::time(Cache cache, std::size_t calls, const std::function<void()>& queue) const {
  kernels_.stall(std::chrono::microseconds(100 + 10 * calls));  // a call takes about 3 us
  if (cache == Cache::flushed)
    kernels_.read_through(reinterpret_cast<void*>(flush_memory_.get()), flush_bytes_);
  CUKILN_CU(cuEventRecord, start_.get(), stream_);
  queue();
  CUKILN_CU(cuEventRecord, end_.get(), stream_);
  driver::wait_for(stream_);
  float milliseconds = 0;
  CUKILN_CU(cuEventElapsedTime, &milliseconds, start_.get(), end_.get());
  return milliseconds;
}

double Stopwatch::copy_gb_per_s() {
  if (copy_gb_per_s_ > 0) return copy_gb_per_s_;
  std::size_t free = 0;
  std::size_t total = 0;
  CUKILN_CU(cuMemGetInfo, &free, &total);
  const std::size_t bytes = std::min(std::size_t{1} << 30, free / 4 / 4096 * 4096);
  const auto both = new_device_memory(2 * bytes);
  const CUdeviceptr from = both.get();
  std::vector<double> samples(7);
  for (auto& sample : samples) {
    sample = time(Cache::flushed, 1,
                  [&] { CUKILN_CU(cuMemcpyAsync, from + bytes, from, bytes, stream_); });
  }
  return copy_gb_per_s_ = 2e-6 * static_cast<double>(bytes) / summarize(samples).median;
}

}  // namespace cukiln::tuning
