// Arguments as constants, through the C API.
#include <array>

#include "capi/calls.hpp"
#include "common/gpu.hpp"

namespace cukiln::test {
namespace {

using CApiSpecialize = DriverTest;

TEST_F(CApiSpecialize, ALaunchRunsItsVariantUpToTheLimit) {
  const auto jit = made(cukiln_jit_destroy, cukiln_jit_create, nullptr);
  const auto program = made(cukiln_program_destroy, cukiln_program_from_text, jit.get(), "k.cu",
                            "__global__ void k(int step) {}", nullptr);
  const auto generic = made(cukiln_kernel_destroy, cukiln_program_kernel, program.get(), "k");
  const std::array<const char*, 2> names{"step", nullptr};
  auto options = sized<cukiln_specialize_options>();
  options.max_variants = 1;
  const auto kernel =
      made(cukiln_kernel_destroy, cukiln_kernel_specialize, generic.get(), names.data(), &options);

  auto config = sized<cukiln_launch_config>();
  config.grid = config.block = {1, 1, 1};
  const std::array steps{cukiln_int(1), cukiln_int(2)};
  ASSERT_TRUE(ok(cukiln_kernel_launch(kernel.get(), &config, &steps.front(), 1)));
  EXPECT_TRUE(mentions(fake_driver()->launches().at(0).symbol, {"k__specialized_"}));
  EXPECT_TRUE(refused(cukiln_kernel_launch(kernel.get(), &config, &steps.back(), 1), {"'step'"}));
}

}  // namespace
}  // namespace cukiln::test
