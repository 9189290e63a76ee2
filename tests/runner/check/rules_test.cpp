// The device's rules, with threads that take turns on the host.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>
#include <utility>

#include "host_grid.hpp"

namespace cukiln::runner::device {
namespace {

TEST(CheckRules, OnlyWhatLiesWhollyInARegionAndIsAlignedGoesThrough) {
  HostGrid grid;
  grid.regions[1].bytes = 62;
  const auto load = [&](Bits address) {
    return grid.thread(address % 7).load({address, 0, true, 4}, 4);
  };
  for (const Bits address : {kInput, kInput + 56, kShared, kWorkspace + 4})
    EXPECT_EQ(load(address), address);
  for (const Bits address : {kInput + 60, kInput - 4, kOutput - 4, ~Bits{3}, kInput + 2}) {
    EXPECT_EQ(load(address), reinterpret_cast<Bits>(grid.notes.zeros));
  }
  EXPECT_EQ(grid.records[kMisaligned].count, 1);
  EXPECT_EQ(grid.records[kOutside].count, 4);
  EXPECT_EQ(~grid.records[kOutside].inverted_address, kOutput - 4);
  EXPECT_EQ(grid.records[kOutside].thread, (kOutput - 4) % 7);
}

TEST(CheckRules, OtherMemoryIsWhatIsFarFromEveryBufferAndFromNull) {
  HostGrid grid;
  grid.state.has_other_memory = true;
  for (const Bits address : {kInput + 0x10'0000, kInput + 64, kInput - 4, Bits{16}}) {
    EXPECT_EQ(grid.thread(0).load({address, 0, true, 4}, 4) == address,
              address == kInput + 0x10'0000);
  }
}

TEST(CheckRules, AReadOfAnOutputNeedsEveryByteWritten) {
  HostGrid grid(code_with_barriers(1));
  grid.store(0, 0, 1, 2);
  grid.thread(1).atomic({kOutput + 2, 0, false, 1}, false);
  grid.thread(2).load({kOutput, 0, false, 4}, 4);
  EXPECT_EQ(~grid.records[kUninitialized].inverted_address, kOutput + 3);
  grid.store(0, 3, 1, 1);
  grid.thread(2).load({kOutput, 0, false, 4}, 4);
  EXPECT_EQ(grid.records[kUninitialized].count, 1);
}

TEST(CheckRules, EachByteOfAWideStoreIsCompared) {
  for (unsigned byte = 0; byte < 32; ++byte) {
    HostGrid grid(code_with_barriers(1));
    StoredValue value{};
    grid.thread(0).store({kOutput, 0, false, 32}, 0, value);
    value.words[byte / 8] = Bits{0x80} << 8 * (byte % 8);
    grid.thread(1).store({kOutput, 0, false, 32}, 0, value);
    EXPECT_EQ(~grid.records[kConflict].inverted_address, kOutput + byte);
  }
}

TEST(CheckRules, LanesThatPassedDifferentBarriersAreOrderedByOneTheyShare) {
  HostGrid grid;
  for (int n = 0; n < 3; ++n) grid.sync_warp(0, 16);
  grid.store(0, 0, 1);
  grid.sync_warp(0, 32);
  EXPECT_FALSE(grid.store(31, 0, 2));
  EXPECT_TRUE(grid.store(0, 0, 3));
}

TEST(CheckRules, AnArrivalOrdersTheWarpsThatWaitForIt) {
  HostGrid grid;
  grid.state.has_group_barriers = true;
  grid.store(0, 0, 1);
  grid.thread(0).group_arrive();
  grid.thread(40).group_arrive();
  grid.thread(40).group_depart();
  EXPECT_FALSE(grid.store(40, 0, 2));
}

TEST(CheckRules, AFullClockIsNotedAndNeverAFinding) {
  HostGrid grid;
  for (Bits n = 0; n < grid.state.stamp.block.mask; ++n) grid.sync(0, 64);
  grid.store(0, 0, 1);
  grid.sync(0, 64);
  EXPECT_FALSE(grid.store(40, 0, 2));
  EXPECT_EQ(grid.notes.clock_ran_out, 1);
  EXPECT_TRUE(grid.store(64, 0, 3));
}

// The model keeps, for each byte, the set of threads that its last store happens before.
TEST(CheckRulesProperty, AConflictIsExactlyAnUnorderedStoreOfAnotherValue) {
  std::mt19937 random(8);
  int conflicts = 0;
  for (int round = 0; round < 100; ++round) {
    HostGrid grid(code_with_barriers(1));
    std::vector<bool> is_after(HostGrid::kThreads, true);
    Bits last_value = 0;
    for (int step = 0; step < 100; ++step) {
      const unsigned thread = random() % 16 * 16;
      if (random() % 2 == 0) {
        const unsigned size = 32U << random() % 4;
        const auto first = is_after.begin() + thread / size * size;
        grid.sync(thread / size * size, size);
        if (std::count(first, first + size, true) > 0) std::fill(first, first + size, true);
        continue;
      }
      const Bits value = random() % 3;
      const bool expected = !is_after[thread] && value != last_value;
      ASSERT_EQ(grid.store(thread, 0, value, 1), expected) << round << " " << step;
      conflicts += expected ? 1 : 0;
      is_after.assign(HostGrid::kThreads, false);
      is_after[thread] = true;
      last_value = value;
    }
  }
  EXPECT_GT(conflicts, 100);
}

TEST(StampLayoutProperty, FieldsNeverOverlapAndEachGetsSomeBits) {
  std::mt19937_64 random(8);
  for (int round = 0; round < 2000; ++round) {
    ptx::Instrumented code = code_with_barriers(1U << random() % 5);
    code.has_block_barriers = random() % 2 == 0;
    code.has_fences = random() % 2 == 0;
    code.writers.resize(random() % 300);
    const Bits threads = 1 + (random() % kMostCheckedThreads >> random() % 36);
    const StampLayout layout = stamp_layout_for(code, threads, true);
    Bits taken = 0;
    for (const Field field :
         {layout.thread, layout.value, layout.writer, layout.grid, layout.cluster, layout.block,
          layout.group, layout.time, layout.polled}) {
      ASSERT_EQ(std::popcount(field.mask << field.shift & ~taken), std::popcount(field.mask));
      taken |= field.mask << field.shift;
    }
    EXPECT_GE(layout.thread.mask, kFirstThread + threads - 1);
    EXPECT_GE(
        std::min({layout.value.mask, layout.grid.mask, layout.cluster.mask, layout.group.mask}),
        code.has_fences ? 15 : 31);
    EXPECT_EQ(layout.time.mask >= 15 && layout.polled.mask == 1, code.has_fences);
    EXPECT_EQ(layout.block.mask != 0, code.has_block_barriers);
  }
}

}  // namespace
}  // namespace cukiln::runner::device
