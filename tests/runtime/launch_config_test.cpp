// Shapes from CUDA's types and from occupancy, empty launches, attributes, and the `CUfunction`.
#include <vector_types.h>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using LaunchConfigs = JitTest;

static_assert(Dim3(dim3(2, 3)) == Dim3(2, 3, 1));
static_assert(std::is_convertible_v<uint3, Dim3>);
static_assert(!std::is_convertible_v<float3, Dim3> && !std::is_convertible_v<int4, Dim3>);

using detail::Signature;
static_assert(Signature::of<Buffer<int>, float>().matches(Signature::of<const int*, float>()));
static_assert(!Signature::of<int*>().matches(Signature::of<int>()));
static_assert(!Signature::of<int, float>().matches(Signature::of<float, int>()));
static_assert(!Signature::of<int, void*>().exists() && !Signature::of<int**, int>().exists());
static_assert(Signature::of<int, int, int, int, int, int, int, int, int, int>().exists());
static_assert(!Signature::of<int, int, int, int, int, int, int, int, int, int, int>().exists());

TEST_F(LaunchConfigs, Dim3IsAShape) {
  const auto total = zeros();
  auto step = step_of(plain().kernel("add<1>"), {.grid = dim3(2, 3)}, total);
  step.set_block_shape(dim3(4, 1, 2));
  step.launch();
  EXPECT_COMPUTED(total.download()[0], 48);
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().grid, (fake::Shape{2, 3, 1}));
  EXPECT_EQ(last_launch().block, (fake::Shape{4, 1, 2}));
}

TEST_F(LaunchConfigs, EmptyProblemLaunchesNothingButIsStillChecked) {
  const auto add = plain().kernel("add<1>");
  const auto total = zeros();
  for (const Dim3 problem : {Dim3(0), Dim3(5, 0), Dim3(5, 5, 0)}) {
    add.launch(add.config_for(problem), total);
    step_of(add, add.config_for(problem), total).check();
  }
  EXPECT_TRUE(throws<ArgumentError>([&] { add.launch(add.config_for(0), 1.0); }));
  EXPECT_TRUE(throws<ArgumentError>([&] { add.launch({.grid = 0}, total); }));
  EXPECT_TRUE(
      throws<ArgumentError>([&] { add.launch({.grid = -1, .may_be_empty = true}, total); }));
  EXPECT_COMPUTED(total.download()[0], 0);
  EXPECT_TRUE(on_gpu() || fake_driver()->launches().empty());
}

TEST_F(LaunchConfigs, GraphSkipsEmptyLaunchesAndCanFillThem) {
  const auto add = plain().kernel("add<1>");
  const auto total = zeros();
  const auto of = [&](int blocks) {
    return step_of(add, {.grid = blocks, .may_be_empty = true}, total);
  };
  Graph({of(0)}).launch();
  Graph graph({of(0), of(1), of(2)});
  graph.set_launch(1, of(10));
  graph.launch();
  graph.set_launch(0, of(100));
  graph.set_launch(2, of(0));
  graph.launch();
  EXPECT_COMPUTED(total.download()[0], 122);
  if (on_gpu()) return;
  std::vector<unsigned> blocks;
  for (const auto& launch : fake_driver()->launches()) blocks.push_back(launch.grid[0]);
  EXPECT_EQ(blocks, (std::vector<unsigned>{10, 2, 100, 10}));
}

TEST_F(LaunchConfigs, PriorityAndCarveoutReachTheDriverInGraphsToo) {
  const auto total = zeros();
  const auto add = plain().kernel("add<1>");
  const auto expect_last = [](int priority, int carveout) {
    if (on_gpu()) return;
    EXPECT_EQ(last_launch().priority, priority);
    EXPECT_EQ(last_launch().shared_carveout, carveout);
  };
  const auto step = step_of(add, {.priority = -1, .shared_carveout = 50}, total);
  step.launch();
  expect_last(-1, 50);
  Graph graph({step});
  graph.launch();
  expect_last(-1, 50);
  graph.set_launch(0, step_of(add, {.priority = 0, .shared_carveout = 0}, total));
  graph.launch();
  expect_last(0, 0);
  EXPECT_COMPUTED(total.download()[0], 3);
  EXPECT_TRUE(throws<ArgumentError>([&] { add.launch({.shared_carveout = 101}, total); }, {"101"}));
}

TEST_F(LaunchConfigs, FunctionServesTheHostsOwnCalls) {
  const Current current;
  const auto add = plain().kernel("add<1>");
  int registers = 0;
  HOST_CU(cuFuncGetAttribute, &registers, CU_FUNC_ATTRIBUTE_NUM_REGS, add.function());
  EXPECT_EQ(registers, add.info().registers);
  const auto total = zeros();
  int* pointer = total.data();
  void* params[] = {&pointer};
  HOST_CU(cuLaunchKernel, add.function(), 3, 1, 1, 1, 1, 1, 0, nullptr, params, nullptr);
  EXPECT_COMPUTED(total.download()[0], 3);
}

TEST_F(LaunchConfigs, FillingConfigHoldsAsManyBlocksAsFitAtOnce) {
  const auto add = plain().kernel("add<1>");
  const int multiprocessors = device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  const auto per_thread = [](int threads) { return std::size_t{300} * threads; };
  for (const LaunchConfig& config : {add.config_filling_gpu(), add.config_filling_gpu({}, 100),
                                     add.config_filling_gpu(per_thread)}) {
    const int blocks = add.occupancy(config.block, config.shared_bytes).blocks_per_multiprocessor;
    EXPECT_EQ(config.grid, Dim3(blocks * multiprocessors));
    const auto total = zeros();
    add.launch(config, total);
    EXPECT_COMPUTED(total.download()[0], config.grid.x * config.block.x);
  }
  EXPECT_EQ(add.config_filling_gpu().block.x, add.suggested_block_size());
  EXPECT_LE(add.config_filling_gpu({}, 100).block.x, 100);
  const LaunchConfig staged = add.config_filling_gpu(per_thread);
  EXPECT_EQ(staged.shared_bytes, per_thread(static_cast<int>(staged.block.x)));
  EXPECT_TRUE(throws<ArgumentError>([&] { add.config_filling_gpu([](int) { return 1U << 20; }); }));
}

TEST_F(LaunchConfigs, HotKernelStopsAskingAboutCapturesAndStaysLoaded) {
  in_new_process([] {
    const Current current;
    const auto stream = new_stream();
    const auto total = zeros();
    const auto graph = [&] {
      const auto add = program_of(Jit(test_options()), kPlainSource).kernel("add<1>");
      for (int i = 0; i < 5000; ++i) add.launch({.stream = stream.get()}, total);
      if (!on_gpu()) fake_driver()->forget();
      auto recorded = captured(stream.get(), [&] { add.launch({.stream = stream.get()}, total); });
      EXPECT_TRUE(on_gpu() || calls_of("cuStreamIsCapturing") == 0);
      return recorded;
    }();
    replay(graph, stream.get());
    EXPECT_COMPUTED(total.download()[0], 5001);
  });
}

}  // namespace
}  // namespace cukiln::test
