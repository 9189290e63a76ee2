// Kernels with `__block_size__`, whose grid the driver counts in clusters.
#include "ptx/cubin.hpp"
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kPairedSource = R"(
extern "C" __global__ void __block_size__((64, 1, 1), (2, 1, 1)) count(int* threads) {
  atomicAdd(threads, 1);
})";

class BlocksAreClusters : public JitTest {
 protected:
  void SetUp() override {
    JitTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (device_generation() < 9) GTEST_SKIP() << "clusters need sm_90";
    if (CUDA_VERSION < 13000) GTEST_SKIP() << "__block_size__ needs CUDA 13";
  }

  template <class Run>
  static void expect_blocks(unsigned blocks, Run run) {
    const auto threads = zeros();
    run(threads);
    EXPECT_COMPUTED(threads.download()[0], static_cast<int>(64 * blocks));
    if (on_gpu()) return;
    EXPECT_EQ(last_launch().grid, (fake::Shape{blocks, 1, 1}));
    EXPECT_EQ(last_launch().block, (fake::Shape{64, 1, 1}));
  }
};

TEST_F(BlocksAreClusters, TheGridStillCountsBlocks) {
  const auto count = program(kPairedSource).kernel("count");
  expect_blocks(6, [&](auto& threads) { count.launch({.grid = 6, .block = 64}, threads); });
  expect_blocks(4, [&](auto& threads) { count.launch(count.config_for(130), threads); });
  EXPECT_TRUE(throws<ArgumentError>([&] { count.launch({.grid = 3, .block = 64}, nullptr); },
                                    {"clusters"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { count.launch({.grid = 2}, nullptr); }, {"64x1x1"}));
}

TEST_F(BlocksAreClusters, SoItDoesInAGraph) {
  const auto count = program(kPairedSource).kernel("count");
  expect_blocks(8, [&](auto& threads) {
    Graph graph({step_of(count, {.grid = 2, .block = 64}, threads)});
    graph.set_launch(0, step_of(count, {.grid = 8, .block = 64}, threads));
    graph.launch();
    synchronize();
  });
}

TEST_F(BlocksAreClusters, SoItDoesInACooperativeLaunch) {
  const auto count = program(kPairedSource).kernel("count");
  expect_blocks(4, [&](auto& threads) {
    count.launch({.grid = 4, .block = 64, .cooperative = true}, threads);
  });
}

// Linked code may come with no PTX.
TEST_F(BlocksAreClusters, ACubinSaysSoToo) {
  const std::string paired = program(kPairedSource).module().cubin();
  EXPECT_TRUE(compile::outline_of_cubin(paired).entries.at(0).blocks_are_clusters);
  const std::string others = program(kHopperSource).module().cubin();
  for (const auto& entry : compile::outline_of_cubin(others).entries) {
    EXPECT_FALSE(entry.blocks_are_clusters) << entry.name;
  }
}

}  // namespace
}  // namespace cukiln::test
