// What only a real GPU and its driver can confirm.
#include <future>
#include <numeric>

#include "driver/capture.hpp"
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Hardware = JitTest;

// Between them, these are limited by warps, shared memory, registers and launch bounds.
constexpr const char* kResourceSource = R"(
__global__ void light(float* data) { data[threadIdx.x] = 1; }
__global__ void staged(float* data) {
  __shared__ float stage[5000];
  stage[threadIdx.x] = data[0];
  __syncthreads();
  data[threadIdx.x] = stage[4999 - threadIdx.x];
}
__global__ void hungry(volatile float* data) {
  float held[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) held[i] = data[i];
#pragma unroll
  for (int i = 0; i < 100; ++i) data[i] = held[99 - i];
}
__global__ void __launch_bounds__(192) stacked(int* data) {
  volatile int stack[64];
  stack[data[0] & 63] = 1;
  data[0] = stack[data[1] & 63];
}
)";

/// The driver's own view of a kernel, opted in to all the shared memory that there is.
class Reference : public HostKernel {
 public:
  explicit Reference(const Kernel& kernel)
      : HostKernel(kernel.module().cubin(), kernel.info().symbol) {
    HOST_CU(cuFuncSetAttribute, function(), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) -
                attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  }

  int attribute(CUfunction_attribute which) const {
    int value = 0;
    HOST_CU(cuFuncGetAttribute, &value, which, function());
    return value;
  }

  int max_threads() const { return attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK); }

  int blocks(int threads, std::size_t shared_bytes) const {
    int count = 0;
    HOST_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &count, function(), threads, shared_bytes);
    return count;
  }
};

TEST_F(Hardware, ResourcesAreTheDrivers) {
  const Current current;
  for (const auto& kernel : program(kResourceSource).module().kernels()) {
    const auto& info = kernel.info();
    SCOPED_TRACE(info.name);
    const Reference driver(kernel);
    EXPECT_EQ(info.registers, driver.attribute(CU_FUNC_ATTRIBUTE_NUM_REGS));
    EXPECT_EQ(static_cast<int>(info.shared_bytes),
              driver.attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
    EXPECT_EQ(static_cast<int>(info.local_bytes),
              driver.attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES));
  }
}

TEST_F(Hardware, OccupancyIsTheDrivers) {
  const Current current;
  const auto module = program(kResourceSource).module();
  for (const auto& kernel : module.kernels()) {
    const Reference driver(kernel);
    for (const int threads : {1, 32, 33, 96, 192, 256, 500, 1024}) {
      if (threads > driver.max_threads()) continue;
      for (const std::size_t shared : {0, 28, 7000, 40 << 10, 75 << 10}) {
        EXPECT_EQ(kernel.occupancy(threads, shared).blocks_per_multiprocessor,
                  driver.blocks(threads, shared))
            << kernel.info().name << ": " << threads << " threads, " << shared << " bytes";
      }
    }
  }
  EXPECT_EQ(module.kernel("hungry").occupancy(128).limited_by, Occupancy::Limit::registers);
}

TEST_F(Hardware, SuggestedBlockIsTheLargestWithTheMostThreadsResident) {
  const Current current;
  for (const auto& kernel : program(kResourceSource).module().kernels()) {
    const Reference driver(kernel);
    int best = 32;
    for (int threads = 64; threads <= driver.max_threads(); threads += 32) {
      if (threads * driver.blocks(threads, 0) >= best * driver.blocks(best, 0)) best = threads;
    }
    EXPECT_EQ(kernel.suggested_block_size(), best) << kernel.info().name;
  }
}

TEST_F(Hardware, BlockThatIsShortOfRegistersIsRefused) {
  const Current current;
  const auto hungry = program(kResourceSource).kernel("hungry");
  const int most = Reference(hungry).max_threads();
  ASSERT_LT(most, 1024);
  const Buffer<float> data(100);
  auto step = hungry.prepare();
  step.set_param(0, data);
  step.set_block_shape(most);
  step.check();
  step.launch();
  synchronize();
  step.set_block_shape(most + 1);
  EXPECT_TRUE(throws<ArgumentError>([&] { step.check(); }, {std::to_string(most)}));
  EXPECT_TRUE(throws<ArgumentError>([&] { step.launch(); }, {std::to_string(most)}));
}

TEST_F(Hardware, CooperativeGridSynchronizes) {
  const auto reverse = program(R"(
    #include <cooperative_groups.h>
    __global__ void reverse(int* data) {
      const auto grid = cooperative_groups::this_grid();
      const int value = data[grid.size() - 1 - grid.thread_rank()];
      grid.sync();
      data[grid.thread_rank()] = value;
    })")
                           .kernel("reverse");
  const int grid = reverse.occupancy(128).blocks_per_multiprocessor *
                   device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  std::vector<int> values(grid * std::size_t{128});
  std::iota(values.begin(), values.end(), 0);
  const Buffer<int> data(values);
  reverse.launch({.grid = grid, .block = 128, .cooperative = true}, data);
  EXPECT_EQ(data.download(), std::vector(values.rbegin(), values.rend()));
}

TEST_F(Hardware, ManagedVariableIsSeenByTheHost) {
  const auto module =
      program("__managed__ int seen = 1; __global__ void raise() { seen += 10; }").module();
  int* const seen = static_cast<int*>(module.address("seen"));
  *seen += 100;
  module.kernel("raise").launch({});
  synchronize();
  EXPECT_EQ(*seen, 111);
}

TEST_F(Hardware, LaunchReturnsWhileItsKernelRunsAndACopyWaitsForIt) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  // The first kernel ends only when it has seen the flag, or after some seconds.
  const auto module = program(R"(
    __device__ volatile int flag;
    __global__ void await(int* total) {
      for (const long long start = clock64(); flag == 0 && clock64() - start < 10000000000;) {}
      *total = flag;
    })")
                          .module();
  module.write("flag", 0);
  module.kernel("await").launch({.stream = stream.get()}, total);
  EXPECT_EQ(host().cuStreamQuery(stream.get()), CUDA_ERROR_NOT_READY);
  module.write("flag", 7);
  EXPECT_EQ(total.download(stream.get())[0], 7);
}

// Unloading rests on this test and the next, and so does the fake.
TEST_F(Hardware, DriverWaitsForQueuedKernelsBeforeItUnloads) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  const auto slow = plain().kernel("wait_then_add<1000>");
  const auto add = plain().kernel("add<1>");
  slow.load();
  {
    const HostKernel doomed(add.module().cubin(), add.info().symbol);
    for (int i = 0; i < 3; ++i) slow.launch({.stream = stream.get()}, total);
    EXPECT_EQ(doomed.launch(stream.get(), total.data()), CUDA_SUCCESS);
    EXPECT_EQ(host().cuStreamQuery(stream.get()), CUDA_ERROR_NOT_READY);
  }
  EXPECT_EQ(host().cuStreamQuery(stream.get()), CUDA_SUCCESS);
  EXPECT_EQ(total.download(stream.get())[0], 3001);
}

TEST_F(Hardware, DriverUnloadsInRelaxedModeWithoutSpoilingACapture) {
  const Current current;
  const auto stream = new_stream();
  const auto cubin = plain().module().cubin();
  const auto load_and_unload = [&] {
    const Current own;
    const driver::RelaxedCapture relaxed;
    CUmodule module = nullptr;
    EXPECT_EQ(host().cuModuleLoadData(&module, cubin.data()), CUDA_SUCCESS);
    EXPECT_EQ(host().cuModuleUnload(module), CUDA_SUCCESS);
  };
  EXPECT_NO_THROW(captured(stream.get(), load_and_unload));
  EXPECT_NO_THROW(
      captured(stream.get(), [&] { std::async(std::launch::async, load_and_unload).get(); }));
}

TEST_F(Hardware, RetiredModulesGiveTheirMemoryBack) {
  const Current current;
  const auto free_bytes = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    HOST_CU(cuMemGetInfo, &free, &total);
    return free;
  };
  constexpr std::size_t kTableBytes = 64 << 20;
  const std::size_t before = free_bytes();
  for (int round = 0; round < 16; ++round) {
    program_of(Jit(test_options()),
               "__device__ char table[64 << 20]; __global__ void touch(int i) { table[i] = 1; }")
        .kernel("touch")
        .launch({}, round);
  }
  EXPECT_GT(free_bytes() + 4 * kTableBytes, before);
}

}  // namespace
}  // namespace cukiln::test
