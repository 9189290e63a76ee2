// How often the check of pointers asks the driver.
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using PointerCalls = JitTest;

TEST_F(PointerCalls, CheckedRangeIsRememberedUntilABufferIsFreed) {
  const auto add = plain().kernel("add<1>");
  const auto out = zeros(64);
  add.launch({}, out);
  fake_driver()->forget();
  for (std::size_t at = 0; at < out.size(); ++at) add.launch({}, out.data(at));
  EXPECT_EQ(calls_of("cuPointerGetAttribute"), 0U);
  zeros();
  fake_driver()->forget();
  add.launch({}, out);
  EXPECT_EQ(calls_of("cuPointerGetAttribute"), 1U);
}

}  // namespace
}  // namespace cukiln::test
