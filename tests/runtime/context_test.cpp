// Life among the host's contexts, streams and memory.
#include <future>
#include <thread>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Buffers = JitTest;
using Contexts = JitTest;

TEST_F(Buffers, CopiesCoverTheWholeBuffer) {
  const std::vector values{3, 1, 4};
  Buffer<int> buffer(values);
  EXPECT_EQ(buffer.download(), values);
  std::vector<int> longer(4);
  EXPECT_TRUE(throws<ArgumentError>([&] { buffer.upload(longer); }));
  EXPECT_TRUE(throws<ArgumentError>([&] { buffer.download(longer); }));

  buffer = Buffer<int>(longer);
  EXPECT_EQ(buffer.download(), longer);
  EXPECT_TRUE(Buffer<int>(0).download().empty());
}

TEST_F(Buffers, TooLargeABufferIsAnErrorThatHarmsNothing) {
  EXPECT_TRUE(throws<DriverError>([] { return Buffer<char>(std::size_t{1} << 44); },
                                  {"CUDA_ERROR_OUT_OF_MEMORY"}));
  EXPECT_TRUE(throws<ArgumentError>([] { return Buffer<int>((std::size_t{1} << 62) + 1); }));
  EXPECT_EQ(zeros().download(), std::vector{0});
}

TEST_F(Buffers, BufferMayOutliveItsContextWithoutFreeingAnothersMemory) {
  in_new_process([] {
    auto stale = zeros();
    HOST_CU(cuDevicePrimaryCtxReset, 0);
    const Buffer<int> fresh(std::vector{7});  // most likely at the same address
    stale = {};
    EXPECT_EQ(fresh.download(), std::vector{7});
  });
}

TEST_F(Contexts, CompilingCreatesNoContext) {
  in_new_process([this] {
    plain().kernel("fill<6>").occupancy(32);
    unsigned flags = 0;
    int active = 1;
    HOST_CU(cuDevicePrimaryCtxGetState, 0, &flags, &active);
    EXPECT_EQ(active, 0);
  });
}

TEST_F(Contexts, WithNoneCurrentThePrimaryIsUsedAndNoneIsLeftCurrent) {
  const auto module = program(kCounterSource).module();
  module.write("counter", 100);
  module.kernel("report").launch({}, zeros());
  synchronize();
  EXPECT_EQ(current_context(), nullptr);
  const Current current(primary_context());
  EXPECT_EQ(variable(module, "counter"), 100);
}

TEST_F(Contexts, HostsContextIsUsedAndLeftCurrent) {
  const auto own = new_context();
  auto elsewhere = zeros();
  const Current current(own.get());
  {
    const Buffer<int> out(32);
    program_of(Jit(test_options()), kPlainSource).kernel("fill<6>").launch({.block = 32}, out);
    EXPECT_COMPUTED(out.download(), filled(6));
    elsewhere = {};
  }
  EXPECT_EQ(current_context(), own.get());
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().context, own.get());
}

TEST_F(Contexts, HostsStreamsAndMemoryAreUsedAsTheyAre) {
  const Current current;
  const auto blocking = new_stream(CU_STREAM_DEFAULT);
  const auto non_blocking = new_stream();
  const auto add = plain().kernel("add<1>");
  CUdeviceptr memory = 0;
  HOST_CU(cuMemAlloc, &memory, sizeof(int));
  for (CUstream stream :
       {CUstream{}, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD, blocking.get(), non_blocking.get()}) {
    int value = 10;
    HOST_CU(cuMemcpyAsync, memory, reinterpret_cast<CUdeviceptr>(&value), sizeof value, stream);
    add.launch({.stream = stream}, memory);
    HOST_CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(&value), memory, sizeof value, stream);
    synchronize(stream);
    EXPECT_EQ(host().cuStreamQuery(stream), CUDA_SUCCESS);
    EXPECT_COMPUTED(value, 11);
    if (on_gpu()) continue;
    EXPECT_EQ(last_launch().stream, stream);
  }
  HOST_CU(cuMemFree, memory);
}

TEST_F(Contexts, OneKernelServesManyThreadsInTwoContexts) {
  constexpr int kThreads = 8;
  constexpr int kLaunches = 50;
  const auto own = new_context();
  const auto kernels = plain();
  const auto work = [&](CUcontext context) {
    HOST_CU(cuCtxSetCurrent, context);
    const auto total = zeros();
    for (int i = 0; i < kLaunches; ++i) kernels.kernel("add<1>").launch({}, total);
    EXPECT_COMPUTED(total.download()[0], kLaunches);
    EXPECT_EQ(current_context(), context);
  };
  std::vector<std::future<void>> threads(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    threads[i] = std::async(std::launch::async, work, i % 2 == 0 ? own.get() : nullptr);
  }
  for (auto& thread : threads) thread.get();
  if (on_gpu()) return;
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 2U);
  EXPECT_EQ(fake_driver()->launches().size(), std::size_t{kThreads * kLaunches});
}

TEST_F(Contexts, OneKernelServesEveryDevice) {
  int devices = 0;
  HOST_CU(cuDeviceGetCount, &devices);
  const auto fill = plain().kernel("fill<6>");
  for (int device = 0; device < devices; ++device) {
    const Current current(primary_context(device));
    const Buffer<int> out(32);
    EXPECT_NO_THROW(fill.launch({.block = 32}, out));
    EXPECT_COMPUTED(out.download(), filled(6));
  }
}

TEST_F(Contexts, KernelOutlivesTheContextsThatItRanIn) {
  const auto fill = plain().kernel("fill<6>");
  for (int round = 0; round < 3; ++round) {
    const auto own = new_context();
    const Current current(own.get());
    const Buffer<int> out(32);
    EXPECT_NO_THROW(fill.launch({.block = 32}, out));
    EXPECT_COMPUTED(out.download(), filled(6));
  }
}

TEST_F(Contexts, KernelWorksAfterADeviceReset) {
  in_new_process([] {
    const auto module = program_of(Jit(test_options()), kCounterSource).module();
    const auto report = module.kernel("report");
    const auto use_then_reset = [&] {
      EXPECT_EQ(variable(module, "counter"), 5);
      module.write("counter", 100);
      const auto out = zeros();
      report.launch({.shared_bytes = 50 << 10}, out);
      EXPECT_COMPUTED(out.download()[0], 100);
      HOST_CU(cuDevicePrimaryCtxReset, 0);
    };
    use_then_reset();
    use_then_reset();
    // `cudaDeviceReset` leaves the dead primary context current, until a runtime call revives it.
    CUcontext primary = primary_context();
    HOST_CU(cuCtxSetCurrent, primary);
    use_then_reset();
    use_then_reset();
    primary_context();
    use_then_reset();
    EXPECT_EQ(current_context(), primary);
  });
}

}  // namespace
}  // namespace cukiln::test
