// The two kernels that a stopwatch needs. Its user compiles them, alone or with other code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cukiln/module.hpp>

#include "tuning/stopwatch.hpp"

namespace cukiln::tuning {

constexpr const char* kStopwatchCode = R"(
extern "C" __global__ void stall(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

// The memory holds nothing of value. The rare store only keeps the loads from being dropped.
extern "C" __global__ void read_through(uint4* memory, long long count) {
  const long long threads = 1LL * gridDim.x * blockDim.x;
  unsigned seen = 0;
  for (long long i = 1LL * blockIdx.x * blockDim.x + threadIdx.x; i < count; i += threads) {
    const uint4 words = __ldcg(memory + i);
    seen += words.x + words.y + words.z + words.w;
  }
  if (seen == 0x9E3779B9) memory->x = 0;
}
)";

/// `module` was compiled from code that has `kStopwatchCode` in it.
inline Stopwatch stopwatch_with(const Module& module, Stream stream = nullptr) {
  const auto stall = [kernel = module.kernel("stall"), stream](std::chrono::microseconds time) {
    constexpr std::int64_t kCyclesPerMicrosecond = 2000;
    kernel.launch({.stream = stream}, time.count() * kCyclesPerMicrosecond);
  };
  const auto read_through = [kernel = module.kernel("read_through"), stream](void* memory,
                                                                             std::size_t bytes) {
    const auto vectors = static_cast<std::int64_t>(bytes / 16);
    const auto blocks = std::min<std::int64_t>(vectors / 256 + 1, 4096);
    kernel.launch({.grid = blocks, .block = 256, .stream = stream}, memory, vectors);
  };
  return Stopwatch({stall, read_through}, stream);
}

}  // namespace cukiln::tuning
