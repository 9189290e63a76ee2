// The argument rule, through every form of launch.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

enum class Mode : short { fast = 3 };
struct Pair {
  double weight;
  int* target;
};
struct alignas(128) Aligned {
  int values[32];
};
struct Large {
  int values[8000];
};

// `echo` writes out the bytes that it was given. Its first parameter misaligns the second.
constexpr const char* kEchoSource = R"(
#ifdef HALVES
#include <cuda_fp16.h>
#endif
enum class Mode : short { fast = 3 };
struct Pair { double weight; int* target; };
struct alignas(128) Aligned { int values[32]; };
struct Large { int values[8000]; };
template <class T> __global__ void echo(char first, T value, char* out) {
  for (unsigned i = 0; i < sizeof(T); ++i) out[i] = reinterpret_cast<const char*>(&value)[i];
}
)";

class Arguments : public JitTest {
 protected:
  /// Whether a parameter of this type gets the bytes of `expected` for `given`, in every form.
  template <class T>
  testing::AssertionResult receives(const char* type, const Argument& given, const T& expected) {
    const auto echo = echoes_.kernel("echo", {type});
    const Buffer<char> direct(sizeof(T));
    echo.launch({}, 'a', given, direct);
    if (seen(direct) != bytes_of(expected)) return wrong_bytes("in one call", direct);

    const Buffer<char> stepwise(sizeof(T));
    auto step = echo.prepare();
    step.set_param(0, 'a');
    step.set_param(1, given);
    step.set_param(2, stepwise);
    step.launch();
    if (seen(stepwise) != bytes_of(expected)) return wrong_bytes("step by step", stepwise);

    const Buffer<char> replayed(sizeof(T));
    Graph graph({step});
    step.set_param(2, replayed);
    graph.set_launch(0, step);
    graph.launch();
    if (seen(replayed) != bytes_of(expected)) return wrong_bytes("in a graph", replayed);
    return testing::AssertionSuccess();
  }

  testing::AssertionResult refuses(const char* type, const Argument& given,
                                   std::initializer_list<std::string_view> words = {"'value'"}) {
    const auto echo = echoes_.kernel("echo", {type});
    const Buffer<char> out(sizeof(Large));
    auto direct = throws<ArgumentError>([&] { echo.launch({}, 'a', given, out); }, words);
    if (!direct) return direct;
    return throws<ArgumentError>([&] { echo.prepare().set_param(1, given); }, words);
  }

  Program echoes_ = program(kEchoSource);

 private:
  static std::string seen(const Buffer<char>& out) {
    const auto bytes = out.download();
    return on_gpu() ? std::string(bytes.begin(), bytes.end()) : last_launch().params.at(1);
  }

  static testing::AssertionResult wrong_bytes(const char* form, const Buffer<char>& out) {
    return testing::AssertionFailure()
           << form << " it got " << testing::PrintToString(seen(out).substr(0, 32));
  }
};

TEST_F(Arguments, CountMustMatch) {
  const auto scale = plain().kernel("scale");
  const Buffer<float> data(1);
  EXPECT_TRUE(throws<ArgumentError>([&] { scale.launch({}, 2.0, data); }, {"scale", "3", "2"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { scale.launch({}, 2.0, data, 1, 1); }, {"3", "4"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { plain().kernel("nothing").launch({}, 1); }));
}

TEST_F(Arguments, IntegerConvertsToAnyParameterThatHoldsIt) {
  EXPECT_TRUE(receives("signed char", -128, std::int8_t{-128}));
  EXPECT_TRUE(receives("unsigned short", 65535LL, std::uint16_t{65535}));
  EXPECT_TRUE(receives("int", std::size_t{7}, 7));
  EXPECT_TRUE(receives("int", true, 1));
  EXPECT_TRUE(receives("long long", -1, std::int64_t{-1}));
  EXPECT_TRUE(receives("size_t", ~0ULL, ~std::uint64_t{0}));
  EXPECT_TRUE(receives("bool", 1, true));
  EXPECT_TRUE(receives("float", 1 << 24, 16777216.0F));
  EXPECT_TRUE(receives("double", -3, -3.0));
}

TEST_F(Arguments, IntegerThatDoesNotFitIsRefused) {
  EXPECT_TRUE(refuses("signed char", 128, {"echo<signed char>", "'value'", "128"}));
  EXPECT_TRUE(refuses("signed char", -129));
  EXPECT_TRUE(refuses("unsigned short", -1));
  EXPECT_TRUE(refuses("int", 1U << 31));
  EXPECT_TRUE(refuses("long long", 1ULL << 63));
  EXPECT_TRUE(refuses("size_t", -1));
  EXPECT_TRUE(refuses("bool", 2));
  EXPECT_TRUE(refuses("float", (1 << 24) + 1));
  EXPECT_TRUE(refuses("double", std::numeric_limits<std::int64_t>::max()));
  EXPECT_TRUE(refuses("double", ~0ULL));
}

TEST_F(Arguments, RandomIntegerIsAcceptedExactlyWhereItIsHeld) {
  std::mt19937_64 random(7);
  const auto try_on = [&]<class T>(const char* type, T /*of_that_type*/) {
    auto step = echoes_.kernel("echo", {type}).prepare();
    const auto expect_verdict = [&](auto value) {
      bool is_held = static_cast<long double>(static_cast<T>(value)) == value;
      if constexpr (std::is_integral_v<T>) is_held = std::in_range<T>(value);
      EXPECT_EQ(!throws<ArgumentError>([&] { step.set_param(1, value); }), is_held)
          << value << " for " << type;
    };
    for (int round = 0; round < 300; ++round) {
      const std::uint64_t bits = (std::uint64_t{1} << random() % 64) + random() % 5 - 2;
      expect_verdict(bits);
      expect_verdict(static_cast<std::int64_t>(0 - bits));
    }
  };
  try_on("signed char", std::int8_t{});
  try_on("unsigned short", std::uint16_t{});
  try_on("int", 0);
  try_on("long long", 0LL);
  try_on("size_t", std::size_t{});
  try_on("float", 0.0F);
  try_on("double", 0.0);
}

TEST_F(Arguments, FloatingPointGoesOnlyToFloatingPoint) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(receives("float", 0.1, 0.1F));
  EXPECT_TRUE(receives("float", kInfinity, std::numeric_limits<float>::infinity()));
  EXPECT_TRUE(receives("double", 1.5F, 1.5));
  EXPECT_TRUE(refuses("int", 2.0));
  EXPECT_TRUE(refuses("bool", 1.0));
  EXPECT_TRUE(refuses("float*", 0.0));
}

TEST_F(Arguments, HalfPrecisionIsFloatingPointToo) {
  echoes_ = program(kEchoSource, {.defines = {"HALVES"}});
  EXPECT_TRUE(receives("__half", 1.5, std::uint16_t{0x3e00}));
  EXPECT_TRUE(receives("__half", __float2half(1.5F), std::uint16_t{0x3e00}));
  EXPECT_TRUE(refuses("__half", __float2bfloat16(1.5F), {"'value'", "bfloat16"}));
  EXPECT_TRUE(refuses("__half", 2049));
  EXPECT_TRUE(refuses("__half*", Buffer<float>(1)));
}

TEST_F(Arguments, EnumTravelsAsItsUnderlyingType) {
  EXPECT_TRUE(receives("Mode", Mode::fast, Mode::fast));
  EXPECT_TRUE(receives("int", Mode::fast, 3));
}

TEST_F(Arguments, PointerTakesBufferPointerDevicePointerOrNull) {
  const Buffer<float> floats(4);
  float* const address = floats.data();
  EXPECT_TRUE(receives("float*", floats, address));
  EXPECT_TRUE(receives("const float*", address + 1, address + 1));
  EXPECT_TRUE(receives("float*", reinterpret_cast<CUdeviceptr>(address), address));
  EXPECT_TRUE(receives("float*", nullptr, static_cast<float*>(nullptr)));
  EXPECT_TRUE(receives("float*", static_cast<void*>(address), address));
  EXPECT_TRUE(receives("void*", floats, address));
}

TEST_F(Arguments, PointerToAnotherScalarIsRefused) {
  const Buffer<double> doubles(1);
  EXPECT_TRUE(refuses("const float*", doubles, {"echo<", "'value'", "const float*"}));
  EXPECT_TRUE(refuses("float*", doubles.data()));
  EXPECT_TRUE(refuses("float*", Buffer<int>(1)));
  EXPECT_TRUE(refuses("float*", Argument::pointer(doubles.data(), Scalar::float64)));
}

TEST_F(Arguments, NumbersAndPointersDoNotMix) {
  EXPECT_TRUE(refuses("float*", 4096));
  EXPECT_TRUE(refuses("float*", std::size_t{4096}));
  EXPECT_TRUE(refuses("long long", Buffer<int>(1)));
  EXPECT_TRUE(refuses("int", nullptr));
}

TEST_F(Arguments, StructMustMatchInSize) {
  const Pair pair{1.5, nullptr};
  EXPECT_TRUE(receives("Pair", pair, pair));
  EXPECT_TRUE(receives("Pair", Argument::bytes(&pair, sizeof pair), pair));
  EXPECT_TRUE(refuses("Pair", Argument::bytes(&pair, 12), {"'value'", "Pair", "16", "12"}));
  EXPECT_TRUE(refuses("Pair", Aligned{}));
  EXPECT_TRUE(refuses("Pair", 1));
}

TEST_F(Arguments, OverAlignedStructArrivesWhole) {
  Aligned aligned{};
  std::iota(std::begin(aligned.values), std::end(aligned.values), 100);
  EXPECT_TRUE(receives("Aligned", aligned, aligned));
}

TEST_F(Arguments, TensorMapsAndTextureAndSurfaceObjectsArriveWhole) {
  CUtensorMap map{};
  std::iota(std::begin(map.opaque), std::end(map.opaque), 100);
  EXPECT_TRUE(receives("Aligned", map, map));
  const CUtexObject handle = ~0ULL - 1;
  EXPECT_TRUE(receives("cudaTextureObject_t", handle, handle));
  EXPECT_TRUE(receives("cudaSurfaceObject_t", handle, handle));
  EXPECT_TRUE(refuses("cudaTextureObject_t", Buffer<float>(1)));
}

TEST_F(Arguments, StructOf32000BytesArrivesWhole) {
  Large large{};
  std::iota(std::begin(large.values), std::end(large.values), 100);
  EXPECT_TRUE(receives("Large", large, large));
}

TEST_F(Arguments, KernelMayHaveHundredsOfParameters) {
  constexpr int kCount = 300;
  const auto total = zeros();
  std::string params;
  std::string sum;
  std::vector<Argument> args{total};
  for (int i = 0; i < kCount; ++i) {
    params += ", short p" + std::to_string(i);
    sum += " + p" + std::to_string(i);
    args.emplace_back(i);
  }
  const auto code = "__global__ void many(int* out" + params + ") { *out = 0" + sum + "; }";
  program(code.c_str()).kernel("many").launch_with({}, args);
  EXPECT_COMPUTED(total.download()[0], kCount * (kCount - 1) / 2);
  if (on_gpu()) return;
  EXPECT_EQ(last_launch().params.back(), bytes_of(short{kCount - 1}));
}

}  // namespace
}  // namespace cukiln::test
