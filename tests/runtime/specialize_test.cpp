// Kernels whose arguments are constants.
#include <limits>
#include <thread>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kSpecializedSource = R"(
enum class Mode : short { low = -3, high = 9 };
__device__ int threads() { return blockDim.x * blockDim.y; }
__global__ void store(int* out, int value) { *out = value; }
__global__ void count(int* out) { *out = threads(); }
__global__ void __launch_bounds__(128, 2) bounded(int* out) { *out = threads(); }
__global__ void kinds(double* out, const bool flag, Mode mode, signed char small,
                      const __grid_constant__ long long big, float real, double precise, int) {
  out[0] = flag, out[1] = (int)mode, out[2] = small, out[3] = big, out[4] = 1 / real;
  out[5] = precise;
}
namespace ns {
template <class T, int N = 2> __global__ void times(T* out, T value);
template <class T, int N> __global__ void times(T* out, T value) { *out = N * value; }
template <> __global__ void times<int, 0>(int* out, int value) { *out = -value; }
extern "C" __global__ void in_c(int* out, int value) { *out = value + 1; }
__global__ void outside(int* out, int value);
}
__global__ void ns::outside(int* out, int value) { *out = value + 2; }
__global__ void twin(int* out, int value) { *out = value + 3; }
__global__ void twin(int* out, int2 value) { *out = value.x; }
class Secret {
  static constexpr int kValue = 4;
  friend __global__ void befriended(int*, int);
};
static __global__ void changes(int* out, int value) { *out = (value += 5); }
__global__ void befriended(int* out, int value) { *out = value + Secret::kValue; }
)";

constexpr const char* kSpecializedWithVariable = R"(
__constant__ int gain;
__device__ int total;
__global__ void accumulate(int value) { atomicAdd(&total, value); }
__global__ void amplify(int* out, int value) { *out = gain * value; }
template <int N> __global__ void amplify_by(int* out, int value) { *out = N * gain * value; }
)";

class Specializing : public JitTest {
 protected:
  Program kernels() const { return program(kSpecializedSource); }

  /// Only on the fake: whether the last launch ran a variant.
  static bool ran_variant() {
    return last_launch().symbol.find("__specialized_") != std::string::npos;
  }

  /// The variant's own code.
  static std::string entry_of(const Kernel& variant) {
    const KernelInfo& info = variant.info();
    const std::size_t start = info.ptx.find(".entry " + info.symbol);
    return info.ptx.substr(start, info.ptx.find("\n}", start) - start);
  }
};

TEST_F(Specializing, EachValueIsCompiledOnce) {
  const Jit jit({.disk_cache = false});
  const auto generic = program_of(jit, kSpecializedSource).kernel("store");
  const auto out = zeros();
  for (const int value : {7, -7, 7, -7}) {
    generic.specialize({"value"}).launch({}, out, value);
    EXPECT_COMPUTED(out.download()[0], value);
    EXPECT_TRUE(on_gpu() || ran_variant());
  }
  EXPECT_EQ(jit.stats().compiled, 3U);
}

TEST_F(Specializing, EveryKindOfNumberKeepsItsBits) {
  const auto source = kernels();
  const auto kernel =
      source.kernel("kinds").specialize({"precise", "real", "flag", "mode", "small", "big"});
  const Buffer<double> out(6);
  const auto step = step_of(kernel, {}, out, true, -3, -128, -(1LL << 40), -0.0F, 0.1, 0);
  EXPECT_EQ(step.kernel_name(),
            "kinds[flag=1, mode=-3, small=-128, big=-1099511627776, real=0x80000000, "
            "precise=0x3fb999999999999a]");
  step.launch();
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_COMPUTED(out.download(), std::vector<double>{1, -3, -128, -0x1p40, -infinity, 0.1});
  const std::string code = entry_of(source.kernel(step.kernel_name()));
  EXPECT_EQ(code.find("ld.param"), code.rfind("ld.param")) << "only `out` is read:\n" << code;
}

TEST_F(Specializing, TheBlockIsAConstantInCalledFunctionsToo) {
  const auto source = kernels();
  const auto out = zeros();
  for (const char* name : {"count", "bounded"}) {
    const auto step =
        step_of(source.kernel(name).specialize({"blockDim"}), {.block = {16, 3}}, out);
    step.launch();
    EXPECT_COMPUTED(out.download()[0], 48);
    EXPECT_EQ(entry_of(source.kernel(step.kernel_name())).find("%ntid"), std::string::npos);
  }
  EXPECT_TRUE(mentions(entry_of(source.kernel("count[blockDim=16x3x1]")), {".maxntid 48"}));
  EXPECT_TRUE(mentions(entry_of(source.kernel("bounded[blockDim=16x3x1]")), {".maxntid 128"}));
}

TEST_F(Specializing, AKernelOfAnyFormCanBeSpecialized) {
  const auto source = kernels();
  const std::vector<std::pair<std::string, int>> expected{
      {"ns::times<int>", 20},  {"ns::times<int, 0>", -10}, {"in_c", 11},   {"ns::outside", 12},
      {"twin(int*, int)", 13}, {"befriended", 14},         {"changes", 15}};
  const auto out = zeros();
  for (const auto& [name, result] : expected) {
    const auto step = step_of(source.kernel(name).specialize({"value", "blockDim"}), {}, out, 10);
    step.launch();
    EXPECT_COMPUTED(out.download()[0], result);
    EXPECT_TRUE(
        mentions(entry_of(source.kernel(step.kernel_name())), {std::to_string(result) + ";"}));
  }
}

TEST_F(Specializing, VariantsShareABatchAndRefuseOtherValues) {
  const auto variants = kernels().prefetch({"store[value=1]", "store[ value = 2 ]"});
  const auto out = zeros();
  variants[1].launch({}, out, 2);
  EXPECT_COMPUTED(out.download()[0], 2);
  EXPECT_TRUE(throws<ArgumentError>([&] { variants[0].launch({}, out, 2); },
                                    {"store[value=1]", "value=2"}));
  EXPECT_TRUE(
      throws<CompileError>([&] { kernels().kernel("store[valve=1]"); }, {"no parameter 'valve'"}));
}

TEST_F(Specializing, OnlyNumbersOfKernelsWithASourceCanBeConstants) {
  const auto store = kernels().kernel("store");
  EXPECT_TRUE(throws<ArgumentError>([&] { store.specialize({"out"}); }, {"'out'", "int*"}));
  EXPECT_TRUE(
      throws<ArgumentError>([&] { store.specialize({"valve"}); }, {"'valve'", "value, blockDim"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { store.specialize({"value"}, {.max_variants = 0}); },
                                    {"max_variants"}));
  const auto ptx = jit_.program(Source::text("test.ptx", store.module().ptx()));
  EXPECT_TRUE(throws<ArgumentError>([&] { ptx.kernel("in_c").specialize({"blockDim"}); }, {"PTX"}));
}

TEST_F(Specializing, AnArgumentThatKeepsChangingIsNamed) {
  const auto store = kernels().kernel("store").specialize({"value"}, {.max_variants = 2});
  const auto out = zeros();
  store.launch({}, out, 1);
  store.launch({}, out, 2);
  EXPECT_TRUE(throws<ArgumentError>([&] { store.launch({}, out, 3); },
                                    {"2 variants", "'value' has had 2 values"}));
  store.launch({}, out, 1);
  EXPECT_COMPUTED(out.download()[0], 1);
}

TEST_F(Specializing, TheGenericKernelCanRunMeanwhile) {
  const Jit jit({.disk_cache = false});
  const auto store =
      program_of(jit, kSpecializedSource).kernel("store").specialize({"value"}, {.wait = false});
  const auto out = zeros();
  store.launch({}, out, 5);
  EXPECT_COMPUTED(out.download()[0], 5);
  do {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    store.launch({}, out, 5);
  } while (jit.stats().failed == 0 && (on_gpu() ? jit.stats().compiled < 2 : !ran_variant()));
  EXPECT_COMPUTED(out.download()[0], 5);
  EXPECT_EQ(jit.stats().compiled, 2U);
}

TEST_F(Specializing, ThreadsAgreeOnAVariant) {
  const Jit jit({.disk_cache = false});
  const auto store = program_of(jit, kSpecializedSource).kernel("store").specialize({"value"});
  const auto out = zeros(4);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int at = 0; at < 4; ++at) {
    threads.emplace_back([&, at] { store.launch({}, out.data() + at, 1 + at % 2); });
  }
  threads.clear();
  EXPECT_COMPUTED(out.download(), std::vector{1, 2, 1, 2});
  EXPECT_EQ(jit.stats().compiled, 3U);
}

TEST_F(Specializing, AGraphChangesItsVariantWithItsArguments) {
  const auto store = kernels().kernel("store").specialize({"value"});
  const auto out = zeros();
  Graph graph({step_of(store, {}, out, 1)});
  graph.launch();
  const std::string first = on_gpu() ? "" : last_launch().symbol;
  graph.set_launch(0, step_of(store, {}, out, 2));
  graph.launch();
  EXPECT_COMPUTED(out.download()[0], 2);
  EXPECT_TRUE(on_gpu() || (ran_variant() && last_launch().symbol != first));
}

TEST_F(Specializing, VariantsSeeTheProgramsVariables) {
  const auto source = program(kSpecializedWithVariable);
  const auto amplify = source.kernel("amplify").specialize({"value"});
  const auto out = zeros();
  for (const int gain : {3, 4}) {
    source.module().write("gain", gain);
    amplify.launch({}, out, 5);
    EXPECT_COMPUTED(out.download()[0], gain * 5);
    EXPECT_TRUE(on_gpu() || ran_variant());
  }
}

TEST_F(Specializing, TheHostReadsWhatAVariantCounted) {
  const auto source = program(kSpecializedWithVariable);
  const auto accumulate = source.kernel("accumulate").specialize({"value"}, {.wait = false});
  accumulate.launch({}, 4);
  EXPECT_TRUE(on_gpu() || ran_variant());
  accumulate.launch({}, 4);
  EXPECT_COMPUTED(variable(source.module(), "total"), 8);
  accumulate.launch({}, 5);
  EXPECT_TRUE(throws<ArgumentError>([&] { variable(source.module(), "total"); },
                                    {"accumulate[value=4]", "accumulate[value=5]"}));
}

TEST_F(Specializing, AModulesSeparateVariableIsNotLost) {
  const auto amplify = program(kSpecializedWithVariable).kernel("amplify_by", {2});
  const auto out = zeros();
  amplify.module().write("gain", 3);
  amplify.specialize({"value"}).launch({}, out, 5);
  EXPECT_COMPUTED(out.download()[0], 30);
  EXPECT_TRUE(on_gpu() || !ran_variant());
}

}  // namespace
}  // namespace cukiln::test
