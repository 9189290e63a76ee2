// Launches that are recorded once and replayed.
#include <future>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Graphs = JitTest;

// Each launch appends a decimal digit, so the result shows what ran, and in which order.
constexpr const char* kDigitSource = R"(
__global__ void append(int* number, int digit) { *number = 10 * *number + digit; }
__global__ void negate(int* number) { *number = -*number; }
)";

Graph appending(const Kernel& append, const Buffer<int>& number, const std::vector<int>& digits) {
  std::vector<Launch> steps;
  steps.reserve(digits.size());
  for (const int digit : digits) steps.push_back(step_of(append, {}, number, digit));
  return Graph(steps);
}

/// From the buffer on a GPU, and from the launches that were queued on the fake.
int appended(const Buffer<int>& number, Stream stream = nullptr) {
  if (on_gpu()) return number.download(stream)[0];
  int value = 0;
  for (const auto& launch : fake_driver()->launches()) {
    int digit = 0;
    if (launch.params.size() == 2) std::memcpy(&digit, launch.params[1].data(), sizeof digit);
    value = launch.params.size() == 2 ? 10 * value + digit : -value;
  }
  return value;
}

TEST_F(Graphs, RecordingRunsNothingAndEachReplayRunsEverythingInOrder) {
  const auto number = zeros();
  auto graph = appending(program(kDigitSource).kernel("append"), number, {1, 2, 3});
  EXPECT_EQ(appended(number), 0);
  graph.launch();
  graph.launch();
  EXPECT_EQ(appended(number), 123123);
  EXPECT_EQ(current_context(), nullptr);
  EXPECT_NO_THROW(Graph(std::vector<Launch>{}).launch());
}

TEST_F(Graphs, NewArgumentsReachOnlyLaterReplays) {
  const Current current;
  const auto stream = new_stream();
  const auto append = program(kDigitSource).kernel("append");
  const auto number = zeros();
  auto graph = appending(append, number, {1, 2});
  for (const int digit : {7, 8, 9}) {
    graph.launch(stream.get());
    graph.set_launch(1, step_of(append, {}, number, digit));
  }
  EXPECT_EQ(appended(number, stream.get()), 121718);
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().stream, stream.get());
  EXPECT_EQ(calls_of("cuGraphInstantiateWithFlags"), 1U);
  EXPECT_EQ(calls_of("cuLaunchKernel"), 0U);
}

TEST_F(Graphs, LaunchMayBeReplacedByAnotherKernel) {
  const auto digits = program(kDigitSource);
  const auto number = zeros();
  auto graph = appending(digits.kernel("append"), number, {1, 2, 3});
  graph.launch();
  graph.set_launch(2, step_of(digits.kernel("negate"), {}, number));
  graph.set_launch(0, step_of(digits.kernel("append"), {}, number, 4));
  graph.launch();
  EXPECT_EQ(appended(number), -12342);
}

TEST_F(Graphs, ShapeMayChangeBetweenReplays) {
  const auto add = plain().kernel("add<1>");
  const auto total = zeros();
  Graph graph({step_of(add, {}, total)});
  graph.set_launch(0, step_of(add, {.grid = 3, .block = {5, 7}, .shared_bytes = 50 << 10}, total));
  graph.launch();
  EXPECT_COMPUTED(total.download()[0], 105);
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().block, (fake::Shape{5, 7, 1}));
  EXPECT_EQ(last_launch().shared_bytes, 50U << 10);
}

TEST_F(Graphs, BadLaunchIsRefusedByItsPositionAndChangesNothing) {
  const auto append = program(kDigitSource).kernel("append");
  const auto number = zeros();
  const auto good = step_of(append, {}, number, 1);
  const auto unset = step_of(append, {}, number);
  const auto too_wide = step_of(append, {.block = 2048}, number, 2);
  EXPECT_TRUE(throws<ArgumentError>([&] { Graph({good, unset}); }, {"launch 1", "digit"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { Graph({too_wide}); }, {"launch 0", "2048"}));

  Graph graph({good, good});
  EXPECT_TRUE(throws<ArgumentError>([&] { graph.set_launch(1, unset); }, {"launch 1", "digit"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { graph.set_launch(0, too_wide); }, {"2048"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { graph.set_launch(2, good); }, {"2 launches"}));
  graph.launch();
  EXPECT_EQ(appended(number), 11);
}

TEST_F(Graphs, CooperativeAndClusterLaunchesKeepTheirKindThroughUpdates) {
  if (device_generation() < 9) GTEST_SKIP() << "clusters need sm_90";
  const auto hopper = program(kHopperSource).module();
  const auto ranks = hopper.kernel("ranks");
  const auto add = plain().kernel("add<1>");
  const auto out = zeros(8);
  const auto fixed = zeros(4);
  const auto data = zeros(2);
  const auto total = zeros();
  Graph graph({step_of(add, {.grid = 2, .cooperative = true}, total),
               step_of(hopper.kernel("produce"), {}, data),
               step_of(hopper.kernel("consume"), {.dependent = true}, data),
               step_of(hopper.kernel("pairs"), {.grid = 4}, fixed),
               step_of(ranks, {.grid = 4, .cluster = 4}, out)});
  graph.launch();
  EXPECT_COMPUTED(data.download(), std::vector{20, 21});
  EXPECT_COMPUTED(fixed.download(), std::vector{0, 1, 0, 1});
  EXPECT_COMPUTED(out.download(), std::vector{0, 1, 2, 3, 0, 0, 0, 0});

  graph.set_launch(0, step_of(add, {.grid = 3, .cooperative = true}, total));
  graph.set_launch(4, step_of(ranks, {.grid = 8, .cluster = 4}, out));
  graph.launch();
  EXPECT_COMPUTED(total.download()[0], 5);
  EXPECT_COMPUTED(out.download(), std::vector{0, 1, 2, 3, 0, 1, 2, 3});

  graph.set_launch(4, step_of(ranks, {.grid = 8, .cluster = 2}, out));
  graph.launch();
  EXPECT_COMPUTED(out.download(), std::vector{0, 1, 0, 1, 0, 1, 0, 1});
  if (on_gpu()) return;
  EXPECT_TRUE(fake_driver()->launches().at(10).cooperative);
  EXPECT_EQ(last_launch().cluster, (fake::Shape{2, 1, 1}));
}

TEST_F(Graphs, GraphKeepsItsKernelsAliveAndMayGoWhileItIsQueued) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  {
    const auto kernels = program_of(jit_keeping(0), kPlainSource);
    Graph graph({step_of(kernels.kernel("wait_then_add<1000>"), {}, total),
                 step_of(kernels.kernel("add<100>"), {}, total)});
    churn(kernels, zeros());
    EXPECT_NO_THROW(graph.launch(stream.get()));
  }
  EXPECT_COMPUTED(total.download(stream.get())[0], 1100);
}

TEST_F(Graphs, GraphFollowsTheCurrentContextAndSurvivesAReset) {
  in_new_process([] {
    const auto module = program_of(Jit(test_options()), kCounterSource).module();
    const auto increment = module.kernel("increment").prepare();
    Graph graph({increment, increment});
    const auto expect_replay_gives = [&](int expected) {
      EXPECT_NO_THROW(graph.launch());
      EXPECT_COMPUTED(variable(module, "counter"), expected);
    };
    expect_replay_gives(7);
    {
      const auto own = new_context();
      const Current current(own.get());
      expect_replay_gives(7);
    }
    expect_replay_gives(9);
    HOST_CU(cuDevicePrimaryCtxReset, 0);
    expect_replay_gives(7);
    HOST_CU(cuDevicePrimaryCtxReset, 0);
  });
}

TEST_F(Graphs, ReplayMayBeCaptured) {
  const Current current;
  const auto stream = new_stream();
  const auto number = zeros();
  const auto outer = captured(stream.get(), [&] {
    appending(program(kDigitSource).kernel("append"), number, {4, 2}).launch(stream.get());
  });
  replay(outer, stream.get());
  replay(outer, stream.get());
  EXPECT_EQ(appended(number), 4242);
}

TEST_F(Graphs, ReplayLeavesAnotherThreadsCaptureValid) {
  const Current current;
  const auto capturing = new_stream();
  const auto working = new_stream();
  const auto number = zeros();
  const auto append = program(kDigitSource).kernel("append");
  const auto record_and_replay = [&] {
    auto graph = appending(append, number, {4, 2});
    graph.set_launch(0, step_of(append, {}, number, 5));
    graph.launch(working.get());
    synchronize(working.get());
  };
  EXPECT_NO_THROW(
      captured(capturing.get(), [&] { std::async(std::launch::async, record_and_replay).get(); }));
  EXPECT_EQ(appended(number), 52);
}

}  // namespace
}  // namespace cukiln::test
