// Which conflicts a fence excuses. Threads 0 and 40 share a block, 64 their cluster, and 128
// neither.
#include <gtest/gtest.h>

#include <array>
#include <bitset>
#include <random>

#include "host_grid.hpp"
#include "ptx/instrument/ordering.hpp"

namespace cukiln::runner::device {
namespace {

static_assert(static_cast<unsigned>(ptx::Reach::block) == kToBlock &&
              static_cast<unsigned>(ptx::Reach::cluster) == kToCluster &&
              static_cast<unsigned>(ptx::Reach::grid) == kToGrid);

ptx::Instrumented code_with_fences() {
  ptx::Instrumented code = code_with_barriers(4);
  code.has_fences = true;
  return code;
}

struct FencedGrid : HostGrid {
  explicit FencedGrid(unsigned cluster = 1) : HostGrid(code_with_fences()) {
    state.cluster.x = cluster;
  }

  void fence(Bits number, Reach reach = kToGrid) const { thread(number).release(0, reach); }
  void read_flag(Bits number, Bits flag = kInput) const { thread(number).observe(flag, true, 4); }
  /// Each thread stores its own number. Whether that is a finding.
  bool put(Bits number) { return store(number, 0, number, 4); }
};

TEST(FenceRules, AFenceAndThenAFlagMakeAConflictAWarning) {
  FencedGrid grid;
  grid.put(0);
  grid.fence(0);
  grid.read_flag(128);
  EXPECT_FALSE(grid.put(128));
  EXPECT_EQ(grid.records[kFencedConflict].count, 1);
}

TEST(FenceRules, EachStepIsNeededAndInItsOrder) {
  std::array steps{'a', 'f', 'r'};  // the first store, its thread's fence, and the other's read
  do {
    FencedGrid grid;
    for (const char step : steps) {
      if (step == 'a') grid.put(0);
      if (step == 'f') grid.fence(0);
      if (step == 'r') grid.read_flag(128);
    }
    EXPECT_EQ(grid.put(128), (steps != std::array{'a', 'f', 'r'}));
  } while (std::ranges::next_permutation(steps).found);
}

TEST(FenceRules, AnotherThreadsFenceCountsOnlyAfterABarrier) {
  for (const unsigned barrier : {0, 32, 64}) {
    for (const Bits fencing : {1, 40, 64}) {
      FencedGrid grid;
      grid.put(0);
      if (barrier > 0) grid.sync(0, barrier);
      grid.fence(fencing);
      grid.read_flag(128);
      EXPECT_EQ(grid.put(128), fencing >= barrier) << barrier << " " << fencing;
    }
  }
}

TEST(FenceRules, TheScopeMustHaveTheSecondThread) {
  for (const Reach reach : {kToBlock, kToCluster, kToGrid}) {
    for (const auto& [second, needed] :
         {std::pair{40, kToBlock}, {64, kToCluster}, {128, kToGrid}}) {
      FencedGrid grid(2);
      grid.put(0);
      grid.fence(0, reach);
      grid.read_flag(second);
      EXPECT_EQ(grid.put(second), reach < needed) << reach << " " << second;
    }
  }
}

TEST(FenceRules, AFlagInSharedMemoryIsOnlyForTheBlock) {
  for (const Bits second : {40, 128}) {
    FencedGrid grid;
    grid.put(0);
    grid.fence(0);
    grid.read_flag(second, kShared);
    EXPECT_EQ(grid.put(second), second == 128);
  }
}

TEST(FenceRules, AStoreMayItselfBeTheFlag) {
  for (const Reach reach : {kToBlock, kToGrid}) {
    for (const Bits flag : {kOutput, kOutput + 4}) {
      FencedGrid grid;
      grid.fence(0, reach);
      grid.put(0);
      grid.read_flag(128, flag);
      EXPECT_EQ(grid.put(128), reach == kToBlock || flag != kOutput);
    }
  }
}

TEST(FenceRules, TheGridsOwnBarrierIsNeitherFenceNorFlag) {
  FencedGrid grid;
  grid.put(0);
  grid.thread(0).release(kWorkspace + 4, kToGrid);
  grid.read_flag(128);
  EXPECT_TRUE(grid.put(128));
  grid.fence(128);
  grid.read_flag(0, kWorkspace + 4);
  EXPECT_TRUE(grid.put(0));
}

TEST(FenceRules, AFullTimeStillNeedsAFenceAndAFlag) {
  FencedGrid grid;
  grid.notes.time = Bits{1} << 40;
  grid.put(0);
  grid.fence(0);
  EXPECT_TRUE(grid.put(128));
  grid.fence(128);
  grid.read_flag(0);
  EXPECT_FALSE(grid.put(0));
}

// The model keeps the threads that the last store happens before, and those that a flag could add.
TEST(FenceRulesProperty, AnOrderedStoreIsNeverAFindingAndMostOthersAre) {
  using Threads = std::bitset<HostGrid::kThreads>;
  const auto group_of = [](unsigned thread, unsigned size) {
    return ~Threads() >> (HostGrid::kThreads - size) << (thread / size * size);
  };
  std::mt19937 random(9);
  int excused = 0;
  int races = 0;
  int found = 0;
  for (int round = 0; round < 300; ++round) {
    const unsigned cluster = 1 + round % 2;
    FencedGrid grid(cluster);
    Threads after = ~Threads();
    Threads released_to;
    for (unsigned step = 1; step < 200; ++step) {
      const unsigned thread = random() % 8 * 32 + random() % 2;
      const auto action = random() % 16;
      if (action < 3) {
        const unsigned size = 32U << random() % 2;
        grid.sync(thread / size * size, size);
        if ((after & group_of(thread, size)).any()) after |= group_of(thread, size);
      } else if (action < 10) {
        const auto reach = static_cast<Reach>(random() % 3);
        grid.fence(thread, reach);
        const std::array sizes{64U, 64 * cluster, HostGrid::kThreads};
        if (after[thread]) released_to |= group_of(thread, sizes.at(reach));
      } else if (action < 15) {
        grid.read_flag(thread);
        if (released_to[thread]) after.set(thread);
      } else {
        const bool is_finding = grid.store(thread, 0, step);
        ASSERT_FALSE(is_finding && after[thread]) << round << " " << step;
        races += after[thread] ? 0 : 1;
        found += is_finding ? 1 : 0;
        after = Threads().set(thread);
        released_to.reset();
      }
    }
    excused += static_cast<int>(grid.records[kFencedConflict].count);
  }
  EXPECT_GT(excused, 100);
  EXPECT_GT(found, races * 3 / 4);
}

}  // namespace
}  // namespace cukiln::runner::device
