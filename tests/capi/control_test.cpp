// Background compiles, chosen shapes and launch attributes, through the C API.
#include "capi/calls.hpp"
#include "common/gpu.hpp"

namespace cukiln::test {
namespace {

class CApiControl : public DriverTest {
 protected:
  Handle<cukiln_future> future_of(const char* name) const {
    return made(cukiln_future_destroy, cukiln_program_kernel_async, program_.get(), name);
  }
  Handle<cukiln_kernel> idle() const {
    return made(cukiln_kernel_destroy, cukiln_program_kernel, program_.get(), "idle");
  }

  static constexpr const char* kCode = R"(
    __global__ void idle() {}
    template <int N> __global__ void slow(float* x) {
    #pragma unroll
      for (int i = 0; i < N; ++i) x[i % 97] = sinf(x[i % 89]) + powf(x[i % 83], i);
    })";

  Handle<cukiln_jit> jit_ = made(cukiln_jit_destroy, cukiln_jit_create, nullptr);
  Handle<cukiln_program> program_ =
      made(cukiln_program_destroy, cukiln_program_from_text, jit_.get(), "k.cu", kCode, nullptr);
  cukiln_launch_config config_ = sized<cukiln_launch_config>();
};

TEST_F(CApiControl, AnEmptyProblemLaunchesNothing) {
  const auto kernel = idle();
  ASSERT_TRUE(ok(cukiln_kernel_config_for(kernel.get(), 0, 1, 1, &config_)));
  EXPECT_TRUE(ok(cukiln_kernel_launch(kernel.get(), &config_, nullptr, 0)));
  EXPECT_TRUE(fake_driver()->launches().empty());
}

TEST_F(CApiControl, APriorityAndACarveOutReachTheDriverOnlyWhenSet) {
  const auto kernel = idle();
  config_.grid = config_.block = {1, 1, 1};
  config_.priority = {1, -1};
  ASSERT_TRUE(ok(cukiln_kernel_launch(kernel.get(), &config_, nullptr, 0)));
  config_.priority.is_set = 0;
  config_.shared_carveout = {1, 0};
  ASSERT_TRUE(ok(cukiln_kernel_launch(kernel.get(), &config_, nullptr, 0)));
  const auto launches = fake_driver()->launches();
  EXPECT_EQ(launches.at(0).priority, -1);
  EXPECT_EQ(launches.at(0).shared_carveout, std::nullopt);
  EXPECT_EQ(launches.at(1).priority, std::nullopt);
  EXPECT_EQ(launches.at(1).shared_carveout, 0);
}

TEST_F(CApiControl, AConfigThatFillsTheGpuHasItsBlocksSharedMemory) {
  const auto kernel = idle();
  size_t per_thread = 12;
  const auto shared_for = [](void* data, int32_t threads) {
    return *static_cast<size_t*>(data) * static_cast<size_t>(threads);
  };
  ASSERT_TRUE(
      ok(cukiln_kernel_config_filling_gpu(kernel.get(), shared_for, &per_thread, 128, &config_)));
  EXPECT_EQ(config_.block.x, 128);
  EXPECT_EQ(config_.shared_bytes, 12U * 128);
  const auto threads = config_.grid.x * 128;

  ASSERT_TRUE(ok(cukiln_kernel_config_filling_gpu(kernel.get(), nullptr, nullptr, 0, &config_)));
  EXPECT_EQ(config_.block.x, 1024);
  EXPECT_EQ(config_.shared_bytes, 12U * 128);
  EXPECT_EQ(config_.grid.x * 1024, threads);
}

TEST_F(CApiControl, TheFunctionIsThatOfEveryHandleToTheKernel) {
  const auto kernel = idle();
  CUfunction first = nullptr;
  CUfunction second = nullptr;
  ASSERT_TRUE(ok(cukiln_kernel_function(kernel.get(), &first)));
  ASSERT_TRUE(ok(cukiln_kernel_function(idle().get(), &second)));
  EXPECT_TRUE(first != nullptr && first == second);
  EXPECT_TRUE(refused(cukiln_kernel_function(nullptr, &first), {"kernel"}));
  EXPECT_EQ(first, nullptr);
}

TEST_F(CApiControl, AFutureGivesItsKernelOrItsError) {
  const auto future = future_of("idle");
  const auto waited = made(cukiln_kernel_destroy, cukiln_future_get, future.get());
  ASSERT_TRUE(ok(cukiln_future_cancel(future.get())));  // too late to matter
  const auto polled = made(cukiln_kernel_destroy, cukiln_future_try_get, future.get());
  auto info = sized<cukiln_kernel_info>();
  ASSERT_TRUE(ok(cukiln_kernel_describe(polled.get(), &info)));
  EXPECT_STREQ(info.name, "idle");

  cukiln_kernel* kernel = nullptr;
  EXPECT_TRUE(fails(cukiln_future_get(future_of("absent").get(), &kernel), CUKILN_ERROR_COMPILE,
                    {"absent"}));
}

TEST_F(CApiControl, ACancelledFutureSaysSo) {
  const auto future = future_of("slow<4000>");
  cukiln_kernel* kernel = nullptr;
  EXPECT_TRUE(ok(cukiln_future_try_get(future.get(), &kernel)) && kernel == nullptr);
  ASSERT_TRUE(ok(cukiln_future_cancel(future.get())));
  EXPECT_EQ(cukiln_future_try_get(future.get(), &kernel), CUKILN_ERROR_CANCELLED);
  EXPECT_EQ(cukiln_future_get(future.get(), &kernel), CUKILN_ERROR_CANCELLED);
}

}  // namespace
}  // namespace cukiln::test
