// Both launch forms, shapes and their limits, and the extended launches.
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Launches = JitTest;
using fake::Shape;

constexpr const char* kShapeSource = R"(
__global__ void __launch_bounds__(128) bounded() {}
// Passes a value through the last word of each kind of shared memory.
__global__ void stage(int words, int* out) {
  __shared__ volatile int fixed[2048];
  extern __shared__ volatile int dynamic[];
  fixed[2047 - threadIdx.x] = 1;
  dynamic[words - 1] = words;
  *out = fixed[2047] * dynamic[words - 1];
}
)";
constexpr int kStaticSharedBytes = 8192;

TEST_F(Launches, RunTimeValueIsCompiledIn) {
  const Buffer<int> out(32);
  for (const int count : {1, 6, 31}) {
    const auto fill = plain().kernel("fill", {count});
    fill.launch({.grid = 2, .block = 16}, out);
    EXPECT_COMPUTED(out.download(), filled(count));
    if (on_gpu()) continue;
    EXPECT_EQ(last_launch().symbol, fill.info().symbol);
    EXPECT_EQ(last_launch().params, std::vector{bytes_of(out.data())});
    EXPECT_FALSE(last_launch().extended);
    EXPECT_FALSE(last_launch().from_ptx);
  }
}

TEST_F(Launches, StepByStepGivesTheShapeThatWasSet) {
  const Buffer<int> out(720);
  auto step = plain().kernel("fill<700>").prepare();
  step.set_block_shape(4, 3, 2);
  step.set_grid_shape(5, 2, 3);
  step.set_shared_size(28);
  step.set_param("out", out);
  step.check();
  step.launch();
  EXPECT_COMPUTED(out.download(), filled(700, 720));
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().block, (Shape{4, 3, 2}));
  EXPECT_EQ(last_launch().grid, (Shape{5, 2, 3}));
  EXPECT_EQ(last_launch().shared_bytes, 28U);
}

TEST_F(Launches, StepByStepRefusesWhileAParameterIsUnset) {
  auto step = plain().kernel("scale").prepare();
  step.set_param(0, 2.0);
  step.set_param(2, 0);
  EXPECT_TRUE(throws<ArgumentError>([&] { step.launch(); }, {"scale", "data"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { step.check(); }, {"data"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { step.set_param(3, 1); }));
  EXPECT_TRUE(throws<ArgumentError>([&] { step.set_param("dta", nullptr); }, {"dta", "data"}));
}

TEST_F(Launches, PreparedLaunchIsAValueThatARefusalLeavesAlone) {
  const Buffer<float> data(std::vector{1.0F});
  auto twice = plain().kernel("scale").prepare();
  twice.set_param("factor", 2);
  twice.set_param("data", data);
  twice.set_param("count", 1);
  auto thrice = twice;
  thrice.set_param("factor", 3);
  EXPECT_TRUE(throws<ArgumentError>([&] { twice.set_param("factor", data); }));
  thrice.launch();
  twice.launch();
  twice.launch();
  EXPECT_COMPUTED(data.download()[0], 12.0F);
  if (on_gpu()) return;
  EXPECT_EQ(fake_driver()->launches().at(0).params[0], bytes_of(3.0F));
  EXPECT_EQ(last_launch().params[0], bytes_of(2.0F));
}

TEST_F(Launches, ShapePastALimitNeverReachesTheDriver) {
  const auto nothing = plain().kernel("nothing");
  const auto refuses = [&](const LaunchConfig& config, std::string_view word) {
    auto step = nothing.prepare();
    step.set_config(config);
    EXPECT_TRUE(throws<ArgumentError>([&] { nothing.launch(config); }, {"nothing", word}));
    EXPECT_TRUE(throws<ArgumentError>([&] { step.launch(); }, {"nothing", word}));
    EXPECT_TRUE(throws<ArgumentError>([&] { step.check(); }, {"nothing", word}));
  };
  constexpr std::int64_t kWraps = std::int64_t{1} << 32;
  for (const Dim3 block : {Dim3(0), Dim3(-32), Dim3(1025), Dim3(32, 33), Dim3(1, 1, 65),
                           Dim3(kWraps + 1), Dim3(-1, -1), Dim3(kWraps, kWraps)}) {
    refuses({.block = block}, "block");
  }
  for (const Dim3 grid : {Dim3(0), Dim3(1, -1), Dim3(kWraps / 2), Dim3(kWraps + 1), Dim3(1, 65536),
                          Dim3(1, 1, 65536)}) {
    refuses({.grid = grid}, "grid");
  }
  refuses({.shared_bytes = 1 << 20}, "shared");
  refuses({.shared_bytes = kWraps + 4}, "shared");
  refuses({.shared_bytes = ~std::size_t{0}}, "shared");
  if (on_gpu()) return;
  EXPECT_EQ(calls_of("cuLaunchKernel"), 0U);
}

TEST_F(Launches, ShapeAtALimitRuns) {
  const auto nothing = plain().kernel("nothing");
  for (const LaunchConfig& config : std::vector<LaunchConfig>{{.block = 1024},
                                                              {.block = {1, 1024}},
                                                              {.block = {4, 4, 64}},
                                                              {.grid = 100000},
                                                              {.grid = {1, 65535}},
                                                              {.grid = {1, 1, 65535}}}) {
    EXPECT_NO_THROW(nothing.launch(config));
  }
  EXPECT_NO_THROW(synchronize());
}

TEST_F(Launches, LaunchBoundsLimitTheBlock) {
  const auto bounded = program(kShapeSource).kernel("bounded");
  bounded.launch({.block = {64, 2}});
  EXPECT_TRUE(throws<ArgumentError>([&] { bounded.launch({.block = 129}); }, {"129", "128"}));
  EXPECT_LE(bounded.suggested_block_size(), 128);
}

TEST_F(Launches, LargeSharedMemoryIsOptedInTo) {
  const auto stage = program(kShapeSource).kernel("stage");
  ASSERT_EQ(stage.info().shared_bytes, std::size_t{kStaticSharedBytes});
  const auto out = zeros();
  const auto run = [&](int bytes) {
    stage.launch({.shared_bytes = static_cast<std::size_t>(bytes)}, bytes / 4, out);
    EXPECT_COMPUTED(out.download()[0], bytes / 4);
  };
  const int most =
      device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - kStaticSharedBytes;
  // 44 KiB is past the default only together with the static memory.
  for (const int bytes : {1024, 44 << 10, most, 50 << 10, most}) run(bytes);
  EXPECT_TRUE(throws<ArgumentError>([&] { run(most + 4); }, {"stage", "shared"}));

  const auto other = new_context();
  const Current current(other.get());
  EXPECT_NO_THROW(stage.launch({.shared_bytes = 50 << 10}, 1, zeros()));
}

TEST_F(Launches, OccupancyCountsWhatLimitsIt) {
  const auto nothing = plain().kernel("nothing");
  const int threads = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  const auto full = nothing.occupancy(256);
  EXPECT_EQ(full.blocks_per_multiprocessor, threads / 256);
  EXPECT_EQ(full.fraction, 1);
  EXPECT_EQ(full.limited_by, Occupancy::Limit::warps);
  EXPECT_EQ(nothing.occupancy(32).limited_by, Occupancy::Limit::blocks);

  const int shared = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  EXPECT_EQ(nothing.occupancy(32, shared).blocks_per_multiprocessor, 1);
  EXPECT_EQ(nothing.occupancy(32, shared).limited_by, Occupancy::Limit::shared_memory);
}

TEST_F(Launches, ConfigForCoversTheProblemWithNoSpareBlock) {
  const auto nothing = plain().kernel("nothing");
  for (const Dim3 problem : {Dim3(1), Dim3(1000003), Dim3(1920, 1080), Dim3(3, 50, 700)}) {
    const auto config = nothing.config_for(problem, 64);
    for (const auto side : {&Dim3::x, &Dim3::y, &Dim3::z}) {
      EXPECT_GE(config.grid.*side * config.block.*side, problem.*side);
      EXPECT_LT((config.grid.*side - 1) * config.block.*side, problem.*side);
    }
    EXPECT_EQ(config.shared_bytes, 64U);
    nothing.launch(config);
  }
  EXPECT_EQ(nothing.config_for(1 << 24).block.x, nothing.suggested_block_size());
  EXPECT_TRUE(throws<ArgumentError>([&] { nothing.config_for(-1); }));

  const auto scale = plain().kernel("scale");
  const Buffer<float> data(std::vector(5001, 1.0F));
  scale.launch(scale.config_for(data.size()), 2, data, data.size());
  EXPECT_COMPUTED(data.download(), std::vector(5001, 2.0F));
}

TEST_F(Launches, CooperativeGridMustFitAtOnce) {
  const auto add = plain().kernel("add<1>");
  const auto total = zeros();
  const int fitting = add.occupancy(512).blocks_per_multiprocessor *
                      device_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  const auto run = [&](int grid) {
    add.launch({.grid = grid, .block = 512, .cooperative = true}, total);
  };
  run(fitting);
  EXPECT_TRUE(throws<ArgumentError>([&] { run(fitting + 1); }, {std::to_string(fitting)}));
  EXPECT_COMPUTED(total.download()[0], fitting * 512);
  if (on_gpu()) return;
  EXPECT_TRUE(last_launch().cooperative);
  EXPECT_EQ(calls_of("cuLaunchKernelEx"), 1U);
}

TEST_F(Launches, BlocksFormTheClustersThatWereAskedFor) {
  if (device_generation() < 9) GTEST_SKIP() << "clusters need sm_90";
  const auto ranks = program(kHopperSource).kernel("ranks");
  const auto out = zeros(8);
  ranks.launch({.grid = 8, .cluster = 4}, out);
  EXPECT_COMPUTED(out.download(), std::vector{0, 1, 2, 3, 0, 1, 2, 3});
  for (const Dim3 cluster : {Dim3(3), Dim3(0), Dim3(-2), Dim3(2, 2), Dim3(32)}) {
    EXPECT_TRUE(throws<ArgumentError>([&] { ranks.launch({.grid = 32, .cluster = cluster}, out); },
                                      {"cluster"}));
  }
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().cluster, (Shape{4, 1, 1}));
}

TEST_F(Launches, ClusterShapeThatTheKernelFixesIsChecked) {
  if (device_generation() < 9) GTEST_SKIP() << "clusters need sm_90";
  const auto pairs = program(kHopperSource).kernel("pairs");
  const auto out = zeros(4);
  pairs.launch({.grid = 4}, out);
  EXPECT_COMPUTED(out.download(), std::vector{0, 1, 0, 1});
  pairs.launch({.grid = 4, .cluster = 2}, out);
  EXPECT_TRUE(throws<ArgumentError>([&] { pairs.launch({.grid = 3}, out); }, {"cluster"}));
  EXPECT_TRUE(
      throws<ArgumentError>([&] { pairs.launch({.grid = 4, .cluster = 4}, out); }, {"cluster"}));
}

TEST_F(Launches, DependentKernelSeesWhatItWaitedFor) {
  if (device_generation() < 9) GTEST_SKIP() << "programmatic dependent launch needs sm_90";
  const Current current;
  const auto stream = new_stream();
  const auto module = program(kHopperSource).module();
  const auto data = zeros(2);
  module.kernel("consume").load();
  module.kernel("produce").launch({.stream = stream.get()}, data);
  module.kernel("consume").launch({.stream = stream.get(), .dependent = true}, data);
  EXPECT_COMPUTED(data.download(stream.get()), std::vector{20, 21});
  if (on_gpu()) return;
  EXPECT_TRUE(last_launch().dependent);
  EXPECT_EQ(last_launch().stream, stream.get());
}

}  // namespace
}  // namespace cukiln::test
