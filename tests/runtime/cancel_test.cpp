// Cancelling a compile: by its future, and from the callback of a thread that waits.
#include <future>
#include <thread>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

// `slow<N>` takes the compiler minutes, unless N is 0.
constexpr const char* kSlowSource = R"(
template <int Salt, int Depth, long long Path> struct Tree {
  static constexpr int leaves =
      Tree<Salt, Depth - 1, 2 * Path>::leaves + Tree<Salt, Depth - 1, 2 * Path + 1>::leaves;
};
template <int Salt, long long Path> struct Tree<Salt, 0, Path> { static constexpr int leaves = 1; };
template <int N> __global__ void slow(int* out) { *out = Tree<N, N == 0 ? 0 : 28, 1>::leaves; }
template <int N> __global__ void quick(int* out) { *out = N; }
)";

struct Interrupt {};

// With one worker, nothing else compiles until the slow compile has been stopped.
class Cancel : public testing::Test {
 protected:
  void wait_for_worker() const {
    while (jit_.stats().workers == 0) std::this_thread::yield();
  }

  std::atomic<bool> interrupts_ = false;
  Jit jit_{{.disk_cache = false, .workers = 1, .while_waiting = [this] {
              if (interrupts_ && jit_.stats().workers > 0) throw Interrupt();
            }}};
  Program program_ = program_of(jit_, kSlowSource, {.arch = "sm_90"});
};

TEST_F(Cancel, RunningCompileIsStoppedAndItsWaiterWakes) {
  const auto future = program_.kernel_async("slow<1>");
  auto waiter = std::async(std::launch::async, [&] { future.get(); });
  wait_for_worker();
  future.cancel();
  EXPECT_TRUE(throws<CancelledError>([&] { waiter.get(); }, {"slow<1>"}));
  EXPECT_TRUE(throws<CancelledError>([&] { future.try_get(); }));
  EXPECT_EQ(program_.kernel("slow<0>").info().name, "slow<0>");
  EXPECT_EQ(jit_.stats().compiled, 1U);
  EXPECT_EQ(jit_.stats().failed, 0U);
}

TEST_F(Cancel, QueuedCompileGoesOnForAnotherCallerAndCanBeAskedForAgain) {
  const auto running = program_.kernel_async("slow<1>");
  wait_for_worker();
  const auto cancelled = program_.kernel_async("quick<1>");
  const auto kept = program_.kernel_async("quick<1>");
  const auto dropped = program_.kernel_async("quick<2>");
  cancelled.cancel();
  cancelled.cancel();
  dropped.cancel();
  running.cancel();
  EXPECT_EQ(kept.get().info().name, "quick<1>");
  EXPECT_EQ(jit_.stats().compiled, 1U);
  EXPECT_TRUE(throws<CancelledError>([&] { cancelled.get(); }));
  EXPECT_EQ(program_.kernel("quick<2>").info().name, "quick<2>");
  kept.cancel();
  EXPECT_NO_THROW(kept.get());
}

TEST_F(Cancel, CallbackEndsKernelAndPrefetchWithTheirCompiles) {
  interrupts_ = true;
  EXPECT_THROW(program_.kernel("slow<1>"), Interrupt);
  EXPECT_THROW(program_.prefetch({"slow<2>", "slow<3>", "slow<3>"}), Interrupt);
  interrupts_ = false;
  EXPECT_NO_THROW(program_.kernel("quick<1>"));
  EXPECT_EQ(jit_.stats().compiled, 1U);
}

TEST_F(Cancel, InterruptedGetLeavesItsFutureUsable) {
  const auto running = program_.kernel_async("slow<1>");
  wait_for_worker();
  const auto future = program_.kernel_async("quick<1>");
  interrupts_ = true;
  EXPECT_THROW(future.get(), Interrupt);
  interrupts_ = false;
  running.cancel();
  EXPECT_EQ(future.get().info().name, "quick<1>");
}

}  // namespace
}  // namespace cukiln::test
