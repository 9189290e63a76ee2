// What the library asks of the driver, and how it takes a refusal.
#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using DriverCalls = JitTest;
using TwoDevices = JitTest;

class ModuleCache : public JitTest {
 protected:
  std::size_t loaded() const { return fake_driver()->live_modules() - before_; }

 private:
  void SetUp() override {
    JitTest::SetUp();
    if (!HasFatalFailure()) before_ = fake_driver()->live_modules();
  }

  std::size_t before_ = 0;
};

/// Everything that reaches the driver. A step that fails must work when it is tried again.
void use_everything(const std::function<void(const std::function<void()>&)>& attempt) {
  const Jit jit = jit_keeping(0);
  std::optional<Module> module;
  Buffer<int> out;
  attempt([&] { module = program_of(jit, kCounterSource).module(); });
  attempt([&] { out = Buffer<int>(std::vector{3}); });
  attempt([&] { module->write("counter", 9); });
  attempt([&] { module->kernel("report").launch({.shared_bytes = 50 << 10}, out); });
  attempt([&] { module->kernel("report").launch({.cooperative = true}, out); });
  attempt([&] { EXPECT_GT(module->kernel("report").occupancy(32).fraction, 0); });
  attempt([&] {
    auto step = module->kernel("report").prepare();
    step.set_config({.cooperative = true});
    step.set_param(0, out);
    Graph graph({step, step});
    graph.set_launch(1, step);
    graph.launch();
  });
  attempt([&] { churn(program_of(jit, kPlainSource), out, 3); });
  attempt([&] { EXPECT_EQ(variable(*module, "counter"), 9); });
  attempt([&] { EXPECT_EQ(out.download(), std::vector{3}); });
  attempt([&] { synchronize(); });
}

std::size_t live_resources() {
  const fake::Control& fake = *fake_driver();
  return fake.live_modules() + fake.live_allocations() + fake.live_graphs();
}

void expect_failure_is_survived(const std::string& function, std::size_t spared) {
  SCOPED_TRACE(function + ", call " + std::to_string(spared));
  const std::size_t held = live_resources();
  bool reported = false;
  fake_driver()->fail(function, CUDA_ERROR_UNKNOWN, spared);
  use_everything([&](const std::function<void()>& step) {
    try {
      step();
    } catch (const DriverError& error) {
      reported = true;
      EXPECT_EQ(error.call(), function);
      EXPECT_EQ(error.code(), CUDA_ERROR_UNKNOWN);
      EXPECT_FALSE(error.sticky());
      EXPECT_TRUE(mentions(error.what(), {function, "CUDA_ERROR_UNKNOWN"}));
      step();
    }
  });
  EXPECT_EQ(fake_driver()->misuses(), std::vector<std::string>{});
  fake_driver()->forget();

  // The others are also called in clean-up, where a failure can only be dropped.
  const std::set<std::string> vital{"cuModuleLoadDataEx", "cuModuleGetFunction",
                                    "cuModuleGetGlobal",  "cuLaunchKernel",
                                    "cuLaunchKernelEx",   "cuFuncSetAttribute",
                                    "cuMemAlloc",         "cuMemcpyAsync",
                                    "cuGraphLaunch",      "cuGraphExecKernelNodeSetParams"};
  EXPECT_TRUE(reported || !vital.contains(function));
  if (reported) {
    EXPECT_EQ(live_resources(), held);
  }
  EXPECT_TRUE(current_context() == nullptr || function == "cuCtxPopCurrent");
}

TEST_F(DriverCalls, FailureOfAnyCallIsSurvived) {
  const auto succeed = [](const std::function<void()>& step) { step(); };
  use_everything(succeed);  // what is done once for the process is now out of the way
  fake_driver()->forget();
  use_everything(succeed);
  std::map<std::string, std::size_t> made;
  for (const auto& function : fake_driver()->calls()) ++made[function];
  ASSERT_TRUE(made.contains("cuModuleUnload"));

  for (const auto& [function, count] : made) {
    for (std::size_t spared = 0; spared < count; ++spared) {
      // A failed pop leaves its thread with a context, so each round has a new thread.
      std::async(std::launch::async, expect_failure_is_survived, function, spared).get();
    }
  }
}

TEST_F(DriverCalls, AnErrorIsStickyIfTheDriverSaysToRestart) {
  const auto nothing = plain().kernel("nothing");
  const std::set sticky{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  for (int code = 1; code <= 999; ++code) {
    fake_driver()->fail("cuLaunchKernel", static_cast<CUresult>(code));
    try {
      nothing.launch({});
      ADD_FAILURE() << code << " was not reported";
    } catch (const DriverError& error) {
      EXPECT_EQ(error.sticky(), sticky.contains(code)) << error.what();
    }
  }
}

#if CUDA_VERSION >= 12040
TEST_F(DriverCalls, ACooperativeGridMustFitAGreenContextOrItsStream) {
  const auto nothing = plain().kernel("nothing");
  const auto expect_room_for = [&](int blocks, CUstream stream) {
    const auto run = [&](int grid) {
      nothing.launch({.grid = grid, .block = 1024, .stream = stream, .cooperative = true});
    };
    run(blocks);
    EXPECT_TRUE(
        throws<ArgumentError>([&] { run(blocks + 1); }, {"at most " + std::to_string(blocks)}));
  };
  const Current current;
  const auto stream = new_stream();
  fake_driver()->make_green(8, stream.get());
  expect_room_for(2 * 8, stream.get());
  expect_room_for(2 * 132, nullptr);

  const auto context = new_context();
  const Current green(context.get());
  fake_driver()->make_green(16);
  expect_room_for(2 * 16, nullptr);
}
#endif

TEST(DriverStart, WithNoGpuCompilingWorksAndLaunchingIsUnavailable) {
  const ScopedVariable no_device("CUKILN_FAKE_FAIL", "cuInit=100");
  in_new_process([] {
    const auto nothing = program_of(Jit(test_options()), kPlainSource).kernel("nothing");
    EXPECT_EQ(nothing.info().arch, "sm_90");
    EXPECT_GT(nothing.occupancy(32).blocks_per_multiprocessor, 0);
    EXPECT_TRUE(throws<UnavailableError>([&] { nothing.launch({}); }, {"CUDA_ERROR_NO_DEVICE"}));
    EXPECT_TRUE(throws<UnavailableError>([] { zeros(); }));
  });
}

TEST_F(DriverCalls, WarmLaunchOnlyAsksForItsContextAndLaunches) {
  const Current current;
  const auto nothing = plain().kernel("nothing");
  const LaunchConfig config{.shared_bytes = 50 << 10};
  nothing.launch(config);
  fake_driver()->forget();
  nothing.launch(config);
  EXPECT_EQ(fake_driver()->calls(), (std::vector<std::string>{"cuCtxGetId", "cuLaunchKernel"}));
}

TEST_F(DriverCalls, CodeIsLoadedAtTheFirstUseAndNotBefore) {
  const auto kernels = plain();
  const auto future = kernels.kernel_async("add<77>");
  const auto add = future.get();
  future.try_get();
  kernels.prefetch({"add<1>", "add<2>"});
  add.occupancy(32);
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 0U);
  add.load();
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 1U);
  kernels.kernel("add", {77}).launch({}, nullptr);
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 1U);
}

TEST_F(DriverCalls, StatelessBatchIsLoadedOnce) {
  const std::vector<std::string> names{"add<21>", "add<22>", "add<23>", "add<24>", "add<25>"};
  auto options = test_options();
  options.workers = 1;
  for (const char* origin : {"from the compiler", "from the disk"}) {
    fake_driver()->forget();
    const auto kernels = program_of(Jit(options), kPlainSource).prefetch(names);
    std::set<std::string> symbols;
    for (const auto& kernel : kernels) {
      kernel.launch({}, nullptr);
      symbols.insert(last_launch().symbol);
    }
    EXPECT_EQ(symbols.size(), names.size()) << origin;
    EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 1U) << origin;
  }
}

TEST_F(DriverCalls, BufferIsFreedFromAnyThreadAndContext) {
  const std::size_t before = fake_driver()->live_allocations();
  auto first = zeros();
  auto second = zeros();
  EXPECT_EQ(fake_driver()->live_allocations(), before + 2);
  std::async(std::launch::async, [&] { first = {}; }).get();
  const Current other(primary_context(1));
  second = {};
  EXPECT_EQ(fake_driver()->live_allocations(), before);
}

TEST_F(ModuleCache, ModulesWithNoHandleAreBounded) {
  const auto kernels = program_of(jit_keeping(2), kPlainSource);
  for (int i = 1; i <= 12; ++i) {
    kernels.kernel("add", {i}).launch({}, nullptr);
    EXPECT_LE(loaded(), 2U + 2) << "the two kept, the one in use, and one retired";
  }
  EXPECT_GE(loaded(), 2U);
}

TEST_F(ModuleCache, RetiredKernelIsLoadedAgainWhenItIsWanted) {
  const auto kernels = program_of(jit_keeping(1), kPlainSource);
  churn(kernels, zeros());
  fake_driver()->forget();
  kernels.kernel("add", {4}).launch({}, nullptr);
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 0U);
  kernels.kernel("add", {1}).launch({}, nullptr);
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 1U);
}

TEST_F(ModuleCache, RetiredModuleWaitsForALoadInItsOwnContext) {
  const auto kernels = program_of(jit_keeping(0), kPlainSource);
  kernels.kernel("add<1>").launch({}, nullptr);
  for (int i = 2; i <= 4; ++i) kernels.kernel("add", {i});
  {
    const Current other(primary_context(1));
    kernels.kernel("add<5>").load();
  }
  EXPECT_EQ(calls_of("cuModuleUnload"), 0U);
  kernels.kernel("add<6>").load();
  EXPECT_EQ(calls_of("cuModuleUnload"), 1U);
}

TEST_F(ModuleCache, LastHandleOfAJitUnloadsEverythingInEveryContext) {
  std::optional<Kernel> last;
  {
    const Jit jit(test_options());
    program_of(jit, kCounterSource).kernel("increment").launch({});
    last = program_of(jit, kPlainSource).kernel("nothing");
    last->launch({});
    const Current other(primary_context(1));
    last->launch({});
  }
  EXPECT_GE(loaded(), 2U);
  last.reset();
  EXPECT_EQ(loaded(), 0U);
  EXPECT_EQ(current_context(), nullptr);
}

TEST_F(ModuleCache, OnlyACapturedModuleIsKeptForGood) {
  const Current current;
  const auto stream = new_stream();
  {
    const auto kernels = program_of(Jit(test_options()), kPlainSource);
    kernels.kernel("add<1>").launch({.stream = stream.get()}, nullptr);
    captured(stream.get(),
             [&] { kernels.kernel("add<2>").launch({.stream = stream.get()}, nullptr); });
  }
  EXPECT_EQ(loaded(), 1U);
}

TEST_F(TwoDevices, EachGetsCodeForItsOwnArchitecture) {
  const auto add = plain().kernel("add<1>");
  for (const int device : {0, 1, 0, 1}) {
    const Current current(primary_context(device));
    add.launch({}, nullptr);
    EXPECT_EQ(last_launch().arch, device == 0 ? 90 : 80);
    EXPECT_FALSE(last_launch().from_ptx);
  }
  EXPECT_EQ(calls_of("cuModuleLoadDataEx"), 2U);
}

TEST_F(TwoDevices, ProgramStartsWithTheCurrentDevicesArchitecture) {
  EXPECT_EQ(plain().arch(), "sm_90");
  const Current current(primary_context(1));
  EXPECT_EQ(plain().arch(), "sm_80");
}

TEST_F(TwoDevices, CodeForANewerGpuIsRefusedByName) {
  const auto nothing = program(kPlainSource, {.arch = "sm_90"}).kernel("nothing");
  const Current current(primary_context(1));
  EXPECT_TRUE(throws<Error>([&] { nothing.launch({}); }, {"sm_90", "sm_80"}));
}

TEST_F(TwoDevices, LimitsAreThoseOfTheDeviceThatRunsTheKernel) {
  const auto nothing = plain().kernel("nothing");
  const std::vector<LaunchConfig> for_sm_90{{.shared_bytes = 200 << 10},
                                            {.grid = 2, .cluster = 2},
                                            {.grid = 264, .block = 1024, .cooperative = true},
                                            {.dependent = true}};
  for (const auto& config : for_sm_90) nothing.launch(config);
  EXPECT_EQ(nothing.occupancy(32, 50 << 10).blocks_per_multiprocessor, 4);
  const Current current(primary_context(1));
  for (const auto& config : for_sm_90) {
    EXPECT_TRUE(throws<ArgumentError>([&] { nothing.launch(config); }, {"nothing"}));
  }
  EXPECT_EQ(nothing.occupancy(32, 50 << 10).blocks_per_multiprocessor, 3);
}

TEST_F(TwoDevices, ArgumentsFollowTheSignatureOfEachArchitecture) {
  const auto take = program(R"(
    struct Tile { char bytes[__CUDA_ARCH__ / 100]; };
    __global__ void take(Tile tile) {})")
                        .kernel("take");
  take.launch({}, std::array<char, 9>{});
  const Current current(primary_context(1));
  EXPECT_TRUE(throws<Error>([&] { take.launch({}, std::array<char, 9>{}); }, {"take"}));
}

}  // namespace
}  // namespace cukiln::test
