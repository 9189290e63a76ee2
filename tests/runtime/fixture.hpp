// What the contract suite shares with the tests for the fake alone and for a GPU alone.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <cukiln/cukiln.hpp>
#include <string>
#include <vector>

#include "common/expect.hpp"
#include "common/gpu.hpp"
#include "common/scratch.hpp"
#include "runtime/host.hpp"

/// Expects what a kernel computed, which the fake can't know. Both sides are evaluated there too.
#define EXPECT_COMPUTED(actual, ...) \
  EXPECT_PRED_FORMAT2(::cukiln::test::equal_on_gpu, actual, (__VA_ARGS__))

namespace cukiln::test {

template <class Actual, class Expected>
testing::AssertionResult equal_on_gpu(const char* actual_text, const char* /*expected_text*/,
                                      const Actual& actual, const Expected& expected) {
  if (!on_gpu() || actual == expected) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual_text << " is " << testing::PrintToString(actual)
                                     << ", not " << testing::PrintToString(expected);
}

/// It has no variables. `wait_then_add` is still running when the host goes on.
constexpr const char* kPlainSource = R"(
template <int S> __global__ void fill(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[i] = i < S ? S : 0;
}
template <int S> __global__ void add(int* total) { atomicAdd(total, S); }
template <int S> __global__ void wait_then_add(int* total) {
  for (const long long start = clock64(); clock64() - start < 100000000;) {}
  atomicAdd(total, S);
}
__global__ void scale(float factor, float* data, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) data[i] *= factor;
}
__global__ void nothing() {}
__global__ void trap() { __trap(); }
)";

constexpr const char* kCounterSource = R"(
__device__ int counter = 5;
template <int S> __global__ void bump() { atomicAdd(&counter, S); }
__global__ void increment() { atomicAdd(&counter, 1); }
__global__ void report(int* out) { *out = counter; }
)";

constexpr const char* kHopperSource = R"(
__device__ int cluster_rank() {
  int rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
__global__ void ranks(int* out) { out[blockIdx.x] = cluster_rank(); }
__global__ void __cluster_dims__(2, 1, 1) pairs(int* out) { out[blockIdx.x] = cluster_rank(); }
__global__ void produce(int* data) {
  asm volatile("griddepcontrol.launch_dependents;");
  for (const long long start = clock64(); clock64() - start < 1000000;) {}
  data[0] = 20;
}
__global__ void consume(int* data) {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  data[1] = data[0] + 1;
}
)";

/// What `fill<count>` leaves in `size` elements.
inline std::vector<int> filled(int count, std::size_t size = 32) {
  std::vector<int> values(count, count);
  values.resize(size);
  return values;
}

inline Buffer<int> zeros(std::size_t count = 1) { return Buffer<int>(std::vector<int>(count)); }

template <class T = int>
T variable(const Module& module, std::string_view name) {
  T value{};
  module.read(name, value);
  return value;
}

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Only on the fake.
inline fake::LaunchRecord last_launch() {
  const auto launches = fake_driver()->launches();
  return launches.at(launches.size() - 1);
}

/// The tests of one process share a disk cache, so that each kernel is compiled once.
inline JitOptions test_options() {
  static const Scratch cache;
  return {.cache_dir = cache / "cache"};
}

inline Jit jit_keeping(std::size_t max_modules) {
  auto options = test_options();
  options.max_modules = max_modules;
  return Jit(options);
}

inline Program program_of(const Jit& jit, const char* code, const ProgramOptions& options = {}) {
  return jit.program(Source::text("test.cu", code), options);
}

template <class... Args>
Launch step_of(const Kernel& kernel, const LaunchConfig& config, const Args&... args) {
  auto step = kernel.prepare();
  step.set_config(config);
  std::size_t position = 0;
  (step.set_param(position++, args), ...);
  return step;
}

/// Loads and launches `count` specializations, and keeps none of them.
inline void churn(const Program& plain, const Buffer<int>& total, int count = 4,
                  Stream stream = nullptr) {
  for (int i = 1; i <= count; ++i) plain.kernel("add", {i}).launch({.stream = stream}, total);
}

/// For a test that harms its process. The process ends as a program does, with its destructors.
template <class Test>
void in_new_process(Test test) {
  const auto run = [&] {
    ::alarm(60);
    test();
    const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int i = 0; i < result.total_part_count(); ++i) {
      const auto& part = result.GetTestPartResult(i);
      std::fprintf(stderr, "line %d: %s\n", part.line_number(), part.message());
    }
    const bool misused = fake_driver() != nullptr && !fake_driver()->misuses().empty();
    std::exit(result.Failed() || misused ? 1 : 0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

/// No context is current when a test starts.
class JitTest : public DriverTest {
 protected:
  Program program(const char* code, const ProgramOptions& options = {}) const {
    return program_of(jit_, code, options);
  }
  Program plain() const { return program(kPlainSource); }

  Jit jit_{test_options()};
};

}  // namespace cukiln::test
