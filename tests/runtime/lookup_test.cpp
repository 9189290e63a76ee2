// From a name and template arguments to a kernel.
#include <cmath>
#include <cstdint>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using LookUps = JitTest;

constexpr const char* kValueSource = R"(
template <auto V> __global__ void store(decltype(V)* out) { *out = V; }
template <int... V> __global__ void sum(int* out) { *out = (0 + ... + V); }
)";

TEST_F(LookUps, EachKindOfValueArrivesExactly) {
  const auto values = program(kValueSource);
  const auto expect_stored = [&]<class T>(T value) {
    const Buffer<T> out(1);
    EXPECT_NO_THROW(values.kernel("store", {value}).launch({}, out)) << value;
    EXPECT_COMPUTED(static_cast<T>(out.download()[0]), value);
  };
  // These have equal values or equal bits, and the launch refuses a kernel of another type.
  expect_stored(1);
  expect_stored(true);
  expect_stored(1.0F);
  expect_stored(1.0);
  expect_stored(-1);
  expect_stored(UINT64_MAX);
  expect_stored(INT64_MIN);
  expect_stored(0.1F);
  EXPECT_TRUE(throws<ArgumentError>([&] { values.kernel("store", {HUGE_VAL}); }, {"inf"}));
}

TEST_F(LookUps, EverySpellingOfANameGivesOneModule) {
  const auto counters = program(kCounterSource);
  counters.kernel("bump", {1}).module().write("counter", 100);
  for (const auto& kernel :
       {counters.kernel("bump<1>"), counters.kernel(" bump < 1 > "), counters.kernel("bump", {"1"}),
        counters.kernel("bump", {1U}), counters.kernel_async("bump", {1}).get()}) {
    EXPECT_EQ(variable(kernel.module(), "counter"), 100);
  }
  EXPECT_EQ(variable(program(kCounterSource).kernel("bump", {1}).module(), "counter"), 5);
}

TEST_F(LookUps, LongArgumentListsThatDifferOnlyAtTheEndAreToldApart) {
  const auto values = program(kValueSource);
  std::vector<TemplateArgument> args(100, 0);
  for (const int last : {1, 2, 1}) {
    args.back() = last;
    EXPECT_TRUE(values.kernel("sum", args).info().name.ends_with(std::to_string(last) + ">"));
  }
}

}  // namespace
}  // namespace cukiln::test
