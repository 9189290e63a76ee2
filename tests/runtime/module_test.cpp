// Variables, PTX, batches, and how long a module lives.
#include <array>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Modules = JitTest;

constexpr const char* kVariableSource = R"(
__constant__ float weights[4] = {1, 2, 3, 4};
namespace physics { __device__ double gravity = 9.75; }
__managed__ int steps = 2;
__global__ void advance(const float* extra) {
  physics::gravity += weights[3] + *extra;
  ++steps;
}
)";

constexpr const char* kHandWrittenPtx = R"(.version 7.0
.target sm_75
.address_size 64
.visible .const .align 4 .u32 gains[2] = {2, 3};
.visible .global .align 4 .u32 last;

// out[0] = last = count * gains[1] + pair.second + (int)shift
.visible .entry combine(.param .u64 out, .param .u32 count, .param .f32 shift,
                        .param .align 8 .b8 pair[16]) {
  .reg .u32 %r<6>;
  .reg .u64 %address;
  .reg .f32 %real;
  ld.param.u64 %address, [out];
  ld.param.u32 %r0, [count];
  ld.const.u32 %r1, [gains+4];
  ld.param.u32 %r2, [pair+8];
  mad.lo.u32 %r3, %r0, %r1, %r2;
  ld.param.f32 %real, [shift];
  cvt.rzi.u32.f32 %r4, %real;
  add.u32 %r5, %r3, %r4;
  st.global.u32 [last], %r5;
  st.u32 [%address], %r5;
  ret;
}
)";

struct PtxPair {
  long long first;
  long long second;
};

TEST_F(Modules, VariablesOfEachKindAreReadAndWrittenByName) {
  const auto module = program(kVariableSource).module();
  EXPECT_EQ(module.variables().size(), 3U);
  EXPECT_EQ((variable<std::array<float, 4>>(module, "weights")), (std::array{1.F, 2.F, 3.F, 4.F}));
  EXPECT_EQ(variable<double>(module, "physics::gravity"), 9.75);
  EXPECT_EQ(variable(module, "steps"), 2);

  module.write("weights", std::vector{0.F, 0.F, 0.F, 0.5F});
  module.write("physics::gravity", 1.0);
  module.write("steps", 40);
  EXPECT_EQ(variable(module, "steps"), 40);
  module.kernel("advance").launch({}, Buffer<float>(std::vector{0.25F}));
  EXPECT_COMPUTED(variable<double>(module, "physics::gravity"), 1.75);
  EXPECT_COMPUTED(variable(module, "steps"), 41);
}

TEST_F(Modules, VariableOfTheWrongSizeOrNameIsRefused) {
  const auto module = program(kVariableSource).module();
  EXPECT_TRUE(throws<ArgumentError>(
      [&] {
        module.write("physics::gravity", std::array{1.0F, 2.0F});
      },
      {"physics::gravity", "double", "float32"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { module.write("weights", std::vector<float>(5)); }));
  EXPECT_TRUE(
      throws<ArgumentError>([&] { variable<std::array<int, 2>>(module, "steps"); }, {"steps"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { module.address("weight"); }, {"weight", "weights"}));
  EXPECT_EQ(variable<double>(module, "physics::gravity"), 9.75);
}

TEST_F(Modules, AddressOfAVariableIsDeviceMemory) {
  const auto module = program(kCounterSource).module();
  void* const address = module.address("counter");
  const Current current;
  int value = 0;
  HOST_CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(&value),
          reinterpret_cast<CUdeviceptr>(address), sizeof value, nullptr);
  synchronize();
  EXPECT_EQ(value, 5);
  plain().kernel("add<2>").launch({}, address);
  EXPECT_COMPUTED(variable(module, "counter"), 7);
}

TEST_F(Modules, KernelsOfOneModuleShareVariables) {
  const auto counters = program(kCounterSource);
  counters.kernel("increment").module().write("counter", 100);
  EXPECT_EQ(variable(counters.kernel("report").module(), "counter"), 100);

  const auto together = counters.module({"bump<1>", "bump<2>"});
  together.kernel("bump<1>").launch({});
  together.kernel("bump<2>").launch({});
  EXPECT_COMPUTED(variable(together, "counter"), 103);
  EXPECT_EQ(variable(counters.kernel("bump<1>").module(), "counter"), 100);
}

TEST_F(Modules, BatchedSpecializationsKeepTheirOwnVariables) {
  const std::vector<std::string> names{"bump<10>", "bump<11>", "bump<12>", "bump<13>"};
  auto options = test_options();
  options.workers = 1;
  for (const char* origin : {"from the compiler", "from the disk"}) {
    SCOPED_TRACE(origin);
    const auto kernels = program_of(Jit(options), kCounterSource).prefetch(names);
    for (int i = 0; i < 4; ++i) kernels[i].module().write("counter", 100 * i);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(variable(kernels[i].module(), "counter"), 100 * i);
    for (const auto& kernel : kernels) kernel.launch({});
    for (int i = 0; i < 4; ++i) {
      EXPECT_COMPUTED(variable(kernels[i].module(), "counter"), 100 * i + 10 + i);
    }
  }
}

TEST_F(Modules, EachContextHasItsOwnVariables) {
  const auto module = program(kCounterSource).module();
  module.write("counter", 100);
  const auto other = new_context();
  {
    const Current current(other.get());
    EXPECT_EQ(variable(module, "counter"), 5);
    module.kernel("increment").launch({});
    EXPECT_COMPUTED(variable(module, "counter"), 6);
  }
  EXPECT_EQ(variable(module, "counter"), 100);
}

TEST_F(Modules, VirtualArchitectureGivesWhatTheCubinGives) {
  const auto real = plain().kernel("scale");
  const auto virtual_arch = "compute_" + real.info().arch.substr(std::strlen("sm_"));
  const auto from_ptx = program(kPlainSource, {.arch = virtual_arch}).kernel("scale");
  EXPECT_TRUE(from_ptx.module().cubin().empty());

  std::vector<float> input(1000);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = 1.0F / static_cast<float>(i + 3);
  const auto results_of = [&](const Kernel& kernel) {
    const Buffer<float> data(input);
    kernel.launch(kernel.config_for(input.size()), 0.3F, data, input.size());
    return data.download();
  };
  const auto expected = results_of(real);
  EXPECT_COMPUTED(expected[7], input[7] * 0.3F);
  EXPECT_COMPUTED(results_of(from_ptx), expected);
  if (on_gpu()) return;
  EXPECT_TRUE(last_launch().from_ptx);
}

TEST_F(Modules, HandWrittenPtxRunsWithItsVariables) {
  const auto module = jit_.program(Source::text("combine.ptx", kHandWrittenPtx)).module();
  const auto out = zeros();
  module.write("gains", std::array{0, 10});
  module.write("last", 1);
  EXPECT_EQ((variable<std::array<int, 2>>(module, "gains")), (std::array{0, 10}));
  EXPECT_EQ(variable(module, "last"), 1);
  EXPECT_TRUE(throws<ArgumentError>([&] { module.write("gains", 1); }, {"gains"}));

  const PtxPair pair{0, 500};
  module.kernel("combine").launch({}, out, 4, 2.5, pair);
  EXPECT_COMPUTED(out.download()[0], 542);
  EXPECT_COMPUTED(variable(module, "last"), 542);
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().params,
            (std::vector{bytes_of(out.data()), bytes_of(4), bytes_of(2.5F), bytes_of(pair)}));
}

TEST_F(Modules, PtxArgumentsAreCheckedAgainstTheParamList) {
  const auto combine = jit_.program(Source::text("combine.ptx", kHandWrittenPtx)).kernel("combine");
  const auto out = zeros();
  const PtxPair pair{};
  const auto refuses = [&](std::string_view word, const auto&... args) {
    return throws<ArgumentError>([&] { combine.launch({}, args...); }, {"combine", word});
  };
  EXPECT_TRUE(refuses("4", out, 4, 2.5));
  EXPECT_TRUE(refuses("count", out, 1LL << 32, 2.5, pair));
  EXPECT_TRUE(refuses("count", out, 4.0, 2.5, pair));
  EXPECT_TRUE(refuses("count", out, out, 2.5, pair));
  EXPECT_TRUE(refuses("shift", out, 4, nullptr, pair));
  EXPECT_TRUE(refuses("pair", out, 4, 2.5, std::array<int, 3>{}));
}

TEST_F(Modules, KernelOutlivesItsProgramAndItsJit) {
  const auto fill = program_of(Jit(test_options()), kPlainSource).kernel("fill<6>");
  const Buffer<int> out(32);
  EXPECT_NO_THROW(fill.launch({.block = 32}, out));
  EXPECT_COMPUTED(out.download(), filled(6));
}

TEST_F(Modules, HeldKernelSurvivesAFullCache) {
  const auto kernels = program_of(jit_keeping(1), kPlainSource);
  const auto held = kernels.kernel("fill<6>");
  const auto out = zeros(32);
  held.launch({.block = 32}, out);
  churn(kernels, out);
  EXPECT_NO_THROW(held.launch({.block = 32}, out));
  EXPECT_COMPUTED(out.download(), filled(6));
}

TEST_F(Modules, VariablesLastAsLongAsTheirProgram) {
  const auto jit = jit_keeping(1);
  const auto counters = program_of(jit, kCounterSource);
  counters.module().write("counter", 100);
  counters.kernel("bump<1>").module().write("counter", 200);
  counters.kernel("bump<2>").load();
  churn(program_of(jit, kPlainSource), zeros());
  EXPECT_EQ(variable(counters.module(), "counter"), 100);
  EXPECT_EQ(variable(counters.kernel("bump<1>").module(), "counter"), 200);
}

TEST_F(Modules, QueuedWorkFinishesAfterItsModuleFallsOutOfTheCache) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  const auto kernels = program_of(jit_keeping(0), kPlainSource);
  kernels.kernel("wait_then_add<1000>").launch({.stream = stream.get()}, total);
  EXPECT_NO_THROW(churn(kernels, total));
  synchronize();
  EXPECT_COMPUTED(total.download(stream.get())[0], 1010);
}

TEST_F(Modules, QueuedWorkFinishesAfterItsJitIsGone) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  program_of(Jit(test_options()), kPlainSource)
      .kernel("wait_then_add<1000>")
      .launch({.stream = stream.get()}, total);
  EXPECT_NO_THROW(synchronize(stream.get()));
  EXPECT_COMPUTED(total.download()[0], 1000);
}

}  // namespace
}  // namespace cukiln::test
