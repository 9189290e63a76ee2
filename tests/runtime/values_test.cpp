// The types of variables, template arguments and constants.
#include <array>
#include <cmath>
#include <cstdint>
#include <thread>

#include "runtime/fixture.hpp"

namespace {
enum class Speed : short { slow = -1, fast = 2 };
}

namespace cukiln::test {
namespace {

using Values = JitTest;

struct Range {
  float low;
  int steps;
};
struct Backwards {
  int steps;
  float low;
};

constexpr const char* kTypedVariables = R"(
struct Range { float low; int steps; };
__constant__ float gain;
__constant__ Range ranges[2];
static __device__ int count = -3;
__device__ float* target;
namespace outer { namespace { __constant__ float taps[] = {1.5f, 2}; } }
template <size_t N> __constant__ float table[N];
template <class T> __constant__ T seed = 10;
template <int N> __global__ void look_up(float* out) { *out = table<N>[1] + outer::taps[0]; }
__global__ void use() { *target = gain + count + outer::taps[1]; }
)";

TEST_F(Values, NumbersAreConvertedToAndFromVariables) {
  const auto module = program(kTypedVariables).module();
  module.write("gain", 2);
  EXPECT_EQ(variable<float>(module, "gain"), 2.0F);
  module.write("outer::taps", std::vector{0.25, 3.0});
  EXPECT_EQ((variable<std::array<float, 2>>(module, "outer::taps")), (std::array{0.25F, 3.0F}));
  EXPECT_EQ((variable<std::array<double, 2>>(module, "outer::taps")), (std::array{0.25, 3.0}));
  EXPECT_EQ(variable<std::int64_t>(module, "count"), -3);

  const Buffer<float> out(1);
  module.write("target", out);
  EXPECT_EQ(variable<float*>(module, "target"), out.data());
  module.kernel("use").launch({});
  EXPECT_COMPUTED(out.download()[0], 2.0F);
}

TEST_F(Values, WhatAParameterWouldRefuseChangesNoVariable) {
  const auto module = program(kTypedVariables).module();
  const auto refuses = [&](const char* name, const auto& value, std::string_view word) {
    return throws<ArgumentError>([&] { module.write(name, value); }, {name, word});
  };
  EXPECT_TRUE(refuses("count", 2.0F, "int32"));
  EXPECT_TRUE(refuses("count", 1LL << 40, "int32"));
  EXPECT_TRUE(refuses("outer::taps", std::array{1.0, 1e300}, "element 1"));
  EXPECT_TRUE(refuses("outer::taps", 1.0, "float [2]"));
  EXPECT_TRUE(refuses("target", Buffer<int>(1), "int32"));
  EXPECT_TRUE(refuses("ranges", std::vector<Backwards>(2), "'low'"));
  EXPECT_EQ(variable(module, "count"), -3);
  EXPECT_EQ((variable<std::array<float, 2>>(module, "outer::taps")), (std::array{1.5F, 2.0F}));
  EXPECT_TRUE(throws<ArgumentError>([&] { variable<unsigned>(module, "count"); }, {"-3"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { variable<int>(module, "gain"); }, {"gain"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { module.check_variable("gain", Scalar::int32, 1); }));
}

TEST_F(Values, StructsAndBytesAreCopiedAsTheyAre) {
  const auto module = program(kTypedVariables).module();
  module.write("ranges", std::array{Range{1, 2}, Range{3, 4}});
  EXPECT_EQ((variable<std::array<Range, 2>>(module, "ranges")[1].steps), 4);
  const std::uint32_t one = 0x3f800000;
  module.write("gain", Argument::bytes(&one, sizeof one));
  EXPECT_EQ(variable<float>(module, "gain"), 1.0F);
  EXPECT_EQ((variable<std::array<std::byte, 4>>(module, "gain")[3]), std::byte{0x3f});
}

TEST_F(Values, VariableTemplateGoesByItsArguments) {
  const auto tables = program(kTypedVariables);
  const auto look_up = tables.kernel("look_up", {4});
  look_up.module().write("table<4>", std::array{1, 2, 3, 4});
  EXPECT_EQ((variable<std::array<float, 4>>(look_up.module(), "table<4>")[1]), 2.0F);
  const Buffer<float> out(1);
  look_up.launch({}, out);
  EXPECT_COMPUTED(out.download()[0], 3.5F);

  const auto named = tables.module({"seed<double>", "table<1 + 1>"});
  EXPECT_EQ(variable<double>(named, "seed<double>"), 10.0);
  EXPECT_EQ(named.address("table<1+1>"), named.address("table<2>"));
  EXPECT_TRUE(throws<ArgumentError>([&] { named.address("table<3>"); }, {"Program::module"}));
}

constexpr const char* kValueTemplates = R"(
enum class Speed : short { slow = -1, fast = 2 };
template <auto V> __global__ void any(decltype(V)* out) { *out = V; }
template <unsigned short N> __global__ void narrow() {}
template <Speed S> __global__ void at() {}
template <class T> __global__ void of() {}
)";

TEST_F(Values, IntegerKeepsItsTypeForAnAutoParameter) {
  const auto values = program(kValueTemplates);
  const auto type_for = [&](TemplateArgument value) {
    return values.kernel("any", {value}).info().params.at(0).type;
  };
  EXPECT_EQ(type_for(7), "int*");
  EXPECT_EQ(type_for(7U), "unsigned int*");
  EXPECT_EQ(type_for(std::uint64_t{7}), "unsigned long*");
  EXPECT_EQ(type_for(-7LL), "long long*");
  EXPECT_EQ(type_for(std::uint8_t{7}), "unsigned char*");
  EXPECT_EQ(type_for(INT32_MIN), "int*");
  EXPECT_EQ(type_for(Speed::slow), "Speed*");
  EXPECT_EQ(values.kernel_async("any", {7L}).get().info().params.at(0).type, "long*");
  EXPECT_EQ(values.kernel("narrow", {std::size_t{7}}).info().name, "narrow<7>");
}

TEST_F(Values, AutoParameterIsFoundWhereTheSourceDoesNotShowIt) {
  const auto values = program(R"(
    #define VALUE template <auto V>
    VALUE __global__ void any(decltype(V)*) {}
    VALUE __global__ void wide(decltype(V)*) { static_assert(sizeof(V) == 8); })");
  EXPECT_EQ(values.kernel("any", {7UL}).info().params.at(0).type, "unsigned long*");
  EXPECT_EQ(values.kernel("wide", {7UL}).info().params.at(0).type, "unsigned long*");
}

TEST_F(Values, FutureFindsAnAutoParameterThatTheSourceDoesNotShow) {
  const auto values = program(R"(
    #define VALUE template <auto V>
    VALUE __global__ void any(decltype(V)*) {}
    VALUE __global__ void wide(decltype(V)*) { static_assert(sizeof(V) == 8); }
    template <int N> __global__ void plain() {})");
  EXPECT_EQ(values.kernel_async("any", {7UL}).get().info().params.at(0).type, "unsigned long*");
  EXPECT_EQ(values.kernel_async("plain", {7UL}).get().info().name, "plain<7>");
  EXPECT_TRUE(throws<CompileError>([&] { values.kernel_async("wide", {7U}).get(); }, {"wide<7>"}));

  const auto polled = values.kernel_async("wide", {8L});
  while (!polled.try_get()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  polled.cancel();
  EXPECT_EQ(polled.get().info().params.at(0).type, "long*");
}

TEST_F(Values, ArgumentNamesTheSameSpecializationAsItsText) {
  const auto values = program(kValueTemplates);
  const auto is_same = [&](const char* kernel, TemplateArgument value, const char* text) {
    return values.kernel(kernel, {value}).info().symbol ==
           values.kernel(kernel, {text}).info().symbol;
  };
  enum { kUnnamed = 123 };
  EXPECT_TRUE(is_same("at", Speed::fast, "Speed::fast"));
  EXPECT_TRUE(is_same("narrow", kUnnamed, "123"));
  EXPECT_TRUE(is_same("narrow", 'J', "'J'"));
  EXPECT_TRUE(is_same("of", type<Speed>, "Speed"));
  EXPECT_TRUE(is_same("of", type<const volatile float&>, "const volatile float&"));
  EXPECT_TRUE(is_same("of", type<const float[4]>, "const float[4]"));
  EXPECT_TRUE(is_same("of", type<int*(unsigned long)>, "int*(unsigned long)"));
}

constexpr const char* kConstants = R"(
template <int N> struct Tile { struct Shared { float values[N]; }; static constexpr float scale = 1.0f / N; };
enum class Speed : short { slow = -1, fast = 2 };
#define WIDTH 8
)";

TEST_F(Values, ConstantHasItsExactValue) {
  const auto tiles = program(kConstants);
  EXPECT_EQ(tiles.constant<std::size_t>("sizeof(Tile<128>::Shared)"), 512U);
  EXPECT_EQ(tiles.constant<float>("Tile<WIDTH>::scale"), 0.125F);
  EXPECT_EQ(tiles.constant<double>("0.1"), 0.1);
  EXPECT_EQ(tiles.constant<Speed>("Speed::slow"), Speed::slow);
  EXPECT_EQ(tiles.constant<std::uint64_t>("~0ull"), UINT64_MAX);
  EXPECT_EQ(tiles.constant<std::int64_t>("-9223372036854775807 - 1"), INT64_MIN);
  EXPECT_TRUE(tiles.constant<bool>("WIDTH >> 1 > 3"));
}

TEST_F(Values, ConstantThatIsWrongOrDoesNotFitIsRefused) {
  const auto tiles = program(kConstants);
  EXPECT_TRUE(throws<ArgumentError>([&] { tiles.constant<int>("~0ull"); }, {"~0ull", "int32"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { tiles.constant<int>("0.1"); }, {"0.1"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { tiles.constant<int>("1) + (2"); }));
  try {
    tiles.constant<int>("Tile<4>::missing");
    FAIL();
  } catch (const CompileError& error) {
    EXPECT_TRUE(mentions(error.log(), {"in the expression", "missing"}));
    EXPECT_EQ(error.log().find("cukiln"), std::string::npos) << error.log();
  }
}

TEST_F(Values, ConstantComesFromTheCacheWithNoCompiler) {
  EXPECT_EQ(program(kConstants).constant<int>("alignof(Tile<2>::Shared)"), 4);
  auto options = test_options();
  options.may_compile = false;
  EXPECT_EQ(program_of(Jit(options), kConstants).constant<int>("alignof( Tile<2>::Shared )"), 4);
}

}  // namespace
}  // namespace cukiln::test
