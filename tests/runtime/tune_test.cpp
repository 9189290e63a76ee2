#include <atomic>
#include <fstream>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kTunedSource = R"(
struct TunedGrid { float* cells; int* scratch; };
template <int N> __global__ void count(int* out) {
  static_assert(N != 13, "unlucky");
  for (int i = threadIdx.x; i < N; i += blockDim.x) out[i] += i + 1;
}
template <int N> __global__ void nudge(TunedGrid grid) {
  grid.cells[threadIdx.x] *= 2 + N * 1e-6f;
  grid.scratch[threadIdx.x] = N;
}
__global__ void through(int** rows) { rows[threadIdx.x % 2][threadIdx.x / 2] += 1; }
)";

class TuneInPlace : public JitTest {
 protected:
  // The fake changes no output, so there they are exempted, or nothing would be timed.
  TuneOptions options_for(const std::string& output) const {
    TuneOptions options{.file = folder_ / "winners.tuned"};
    if (!on_gpu()) options.may_differ = {output};
    return options;
  }

  TuneResult tune_count(const Program& code, const TuneSpace& space, int size = 1) const {
    const auto make = [&](const Configuration& c) {
      return launch_of(code.kernel("count", {c["N"]}), {.block = c["BLOCK"]}, out_);
    };
    return tune(space, {{"size", size}}, make, options_for("out"));
  }

  Scratch folder_;
  Buffer<int> out_;
};

TEST_F(TuneInPlace, RejectsWhatFailsAndRestoresTheOutput) {
  out_ = zeros(4096);
  const auto result =
      tune_count(program(kTunedSource), {{"N", {4096, 13, 32}}, {"BLOCK", {64, 2048}}});
  EXPECT_EQ(result.best["BLOCK"], 64);
  EXPECT_EQ(result.timed, on_gpu() ? 1U : 2U);
  EXPECT_EQ(result.timed + result.rejected.size(), 6U);
  EXPECT_COMPUTED(result.best["N"], 4096);
  EXPECT_EQ(out_.download(), std::vector<int>(4096));
  result.launch.launch();
  EXPECT_COMPUTED(out_.download().back(), 4096);
}

TEST_F(TuneInPlace, WinnerIsStoredByProblemSpaceAndHeaders) {
  out_ = zeros(64);
  std::ofstream(folder_ / "k.cu") << "#include \"k.cuh\"\n";
  std::ofstream(folder_ / "k.cuh") << kTunedSource;
  const auto timed = [&](const TuneSpace& space, int size) {
    return tune_count(jit_.program(Source::file(folder_ / "k.cu")), space, size).timed;
  };
  const TuneSpace space{{"N", {64}}, {"BLOCK", {32, 64}}};
  EXPECT_EQ(timed(space, 1), 2U);
  EXPECT_EQ(timed(space, 2), 2U);
  EXPECT_EQ(timed(space, 1), 0U);
  EXPECT_EQ(timed({{"N", {64}}, {"BLOCK", {32, 64, 96}}}, 1), 3U);
  std::ofstream(folder_ / "k.cuh", std::ios::app) << "// edited\n";
  EXPECT_EQ(timed(space, 1), 2U);
}

TEST_F(TuneInPlace, DefaultThatChangesNothingIsNeitherTimedNorStored) {
  out_ = zeros(64);
  const auto code = program(kTunedSource);
  const auto result = tune_block(launch_of(code.kernel("count", {0}), {}, out_), 64,
                                 {.file = folder_ / "winners.tuned"});
  EXPECT_EQ(result.timed, 0U);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "winners.tuned"));
}

TEST_F(TuneInPlace, MembersHaveTolerancesAndCanBeExempted) {
  struct TunedGrid {
    float* cells;
    int* scratch;
  };
  const Buffer<float> cells(std::vector<float>(32, 3));
  const auto scratch = zeros(32);
  const auto code = program(kTunedSource);
  const auto make = [&](const Configuration& c) {
    return launch_of(code.kernel("nudge", {c["N"]}), {.block = 32},
                     TunedGrid{cells.data(), scratch.data()});
  };
  auto options = options_for("grid.cells");
  EXPECT_COMPUTED(tune({{"N", {1, 2, 5000}}}, {}, make, options).timed, 1U);
  options.may_differ.emplace_back("grid.scratch");
  EXPECT_EQ(tune({{"N", {1, 2, 5000}}}, {}, make, options).timed, on_gpu() ? 2U : 3U);
  EXPECT_EQ(cells.download(), std::vector<float>(32, 3));
  options.may_differ.emplace_back("grid.scrach");
  EXPECT_THROW(tune({{"N", {1}}}, {}, make, options), ArgumentError);
}

TEST_F(TuneInPlace, MemoryBehindAnArrayOfPointersIsRestored) {
  const auto first = zeros(16);
  const auto second = zeros(16);
  const Buffer<int*> rows(std::vector<int*>{first.data(), second.data()});
  const auto launch = launch_of(program(kTunedSource).kernel("through"), {.block = 32}, rows);
  const auto make = [&](const Configuration& /*unused*/) { return Launch(launch); };
  EXPECT_EQ(tune({{"N", {1, 2}}}, {}, make, options_for("rows")).timed, 2U);
  EXPECT_EQ(second.download(), std::vector<int>(16));
}

TEST_F(TuneInPlace, BlockShapesCoverTheProblem) {
  const Buffer<float> data(std::vector<float>(1000, 3));
  const auto launch = launch_of(plain().kernel("scale"), {}, 2.0F, data, 1000);
  const auto result = tune_block(launch, 1000, options_for("data"));
  EXPECT_GE(result.timed, 10U);
  EXPECT_TRUE(result.rejected.empty());
  result.launch.launch();
  EXPECT_COMPUTED(data.download(), std::vector<float>(1000, 6));
}

TEST_F(TuneInPlace, SpecializedKernelIsTunedOnTheCallersStream) {
  const Current current;
  const Buffer<float> data(std::vector<float>(100, 3));
  const auto stream = new_stream();
  const auto scale = plain().kernel("scale").specialize({"count"}, {.wait = false});
  const auto launch = launch_of(scale, {.stream = stream.get()}, 2.0F, data, 100);
  EXPECT_GE(tune_block(launch, 100, options_for("data")).timed, 4U);
  EXPECT_EQ(data.download(stream.get()), std::vector<float>(100, 3));
  if (on_gpu()) return;
  for (const auto& one : fake_driver()->launches()) EXPECT_EQ(one.stream, stream.get());
}

TEST_F(TuneInPlace, WhatConstraintsRuleOutIsNeverCompiled) {
  out_ = zeros(64);
  const auto kernel = program(kTunedSource).kernel("count", {64});
  std::atomic<int> too_large = 0;
  const auto make = [&](const Configuration& c) {
    if (c["BLOCK"] > 64) ++too_large;
    return launch_of(kernel, {.block = c["BLOCK"]}, out_);
  };
  auto options = options_for("out");
  options.constraints = {"BLOCK <= size"};
  EXPECT_EQ(tune({{"BLOCK", {128, 32, 64}}}, {{"size", 64}}, make, options).timed, 2U);
  EXPECT_EQ(too_large.load(), 0);
}

TEST_F(TuneInPlace, BadInputIsRefused) {
  out_ = zeros(64);
  const auto code = program(kTunedSource);
  EXPECT_THROW(tune_count(code, {}), ArgumentError);
  EXPECT_THROW(tune_count(code, {{"N", {1, 1}}, {"BLOCK", {32}}}), ArgumentError);
  EXPECT_THROW(tune_count(code, {{"N", {1}}, {"BLOKC", {32}}}), ArgumentError);
  EXPECT_THROW(tune_count(code, {{"N", {13, 1}}, {"BLOCK", {32}}}), CompileError);
  EXPECT_THROW(tune_block(program(kCounterSource).kernel("increment").prepare(), 32),
               ArgumentError);
}

}  // namespace
}  // namespace cukiln::test
