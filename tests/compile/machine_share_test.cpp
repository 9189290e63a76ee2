#include "compile/machine_share.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <random>

#include "common/scratch.hpp"

namespace cukiln::test {
namespace {

using compile::MachineShare;
using Slot = MachineShare::Slot;

constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;

class SharedMachine : public testing::Test {
 protected:
  /// Workers may have 6 GiB of its memory.
  static Capacity machine(unsigned long core_mask) {
    Capacity capacity;
    capacity.allowed_cores = core_mask;
    capacity.memory_bytes = 8 * kGiB;
    return capacity;
  }

  MachineShare& pool(const Capacity& capacity, bool limited = true) {
    return pools_.emplace_back(table, capacity, limited);
  }

  /// Starts a compile that runs to the end of the test, if there is room.
  bool starts(MachineShare& share, std::uint64_t bytes = 0, bool awaited = false) {
    for (Slot& slot : running) slot.may_continue(0);  // or a slow test would look stopped
    if (running.emplace_back(share).try_start(bytes, awaited)) return true;
    running.pop_back();
    return false;
  }

  /// A process that has the only core, and has stopped.
  pid_t stopped_holder() {
    const pid_t child = ::fork();
    if (child == 0) {
      if (starts(pool(machine(0b1)))) ::raise(SIGSTOP);
      ::_exit(0);
    }
    int status = 0;
    ::waitpid(child, &status, WUNTRACED);
    EXPECT_TRUE(WIFSTOPPED(status));
    return child;
  }

  static void kill_holder(pid_t holder) {
    ::kill(holder, SIGKILL);
    ::waitpid(holder, nullptr, 0);
  }

  Scratch scratch;
  std::filesystem::path table = scratch / "pools";

 private:
  std::deque<MachineShare> pools_;

 protected:
  std::list<Slot> running;
};

TEST_F(SharedMachine, PoolsTogetherRunOneCompileForEachCore) {
  int started = 0;
  for (int rank = 0; rank < 4; ++rank) {
    MachineShare& share = pool(machine(0b111));
    for (int compile = 0; compile < 2; ++compile) started += starts(share) ? 1 : 0;
  }
  EXPECT_EQ(started, 3);
  running.pop_front();
  EXPECT_TRUE(starts(pool(machine(0b111))));
}

TEST_F(SharedMachine, PinnedPoolsEachGetTheirOwnCores) {
  for (const unsigned long cores : {0b0011UL, 0b1100UL}) {
    MachineShare& share = pool(machine(cores));
    EXPECT_TRUE(starts(share) && starts(share));
  }
  EXPECT_FALSE(starts(pool(machine(0b0110))));
}

TEST_F(SharedMachine, QuotaBindsOnlyThePoolsOfItsGroup) {
  Capacity capacity = machine(0b1111);
  capacity.quota_cores = 1;
  EXPECT_TRUE(starts(pool(capacity)));
  EXPECT_FALSE(starts(pool(capacity)));
  capacity.group = 7;
  EXPECT_TRUE(starts(pool(capacity)));
}

TEST_F(SharedMachine, FreedCoreGoesToThePoolThatRunsFewest) {
  MachineShare& greedy = pool(machine(0b11));
  ASSERT_TRUE(starts(greedy) && starts(greedy));
  Slot waiting(pool(machine(0b11)));
  EXPECT_FALSE(waiting.try_start(0, false));
  EXPECT_TRUE(greedy.others_are_waiting());
  running.pop_front();
  EXPECT_FALSE(starts(greedy));
  EXPECT_TRUE(waiting.try_start(0, false));
}

TEST_F(SharedMachine, AwaitedCompilesDoNotWaitForPrefetchesToEnd) {
  MachineShare& prefetching = pool(machine(0b11));
  ASSERT_TRUE(starts(prefetching) && starts(prefetching));
  EXPECT_TRUE(starts(pool(machine(0b11)), 0, true));
  Slot second(pool(machine(0b11)));
  while (!second.try_start(0, true)) {
    for (Slot& slot : running) slot.may_continue(0);
  }
  EXPECT_FALSE(starts(pool(machine(0b11)), 0, true));
}

TEST_F(SharedMachine, ExplicitCountNeverWaitsButIsCounted) {
  MachineShare& chosen = pool(machine(0b11), false);
  ASSERT_TRUE(starts(pool(machine(0b11))));
  EXPECT_TRUE(starts(chosen, 5 * kGiB) && starts(chosen, 5 * kGiB));
  EXPECT_TRUE(running.back().may_continue(7 * kGiB));
  running.pop_front();
  EXPECT_FALSE(starts(pool(machine(0b11))));
}

TEST_F(SharedMachine, CompilesAndIdleWorkersShareTheMemory) {
  pool(machine(0xff)).set_idle_bytes(kGiB);
  MachineShare& share = pool(machine(0xff));
  EXPECT_TRUE(starts(share, 3 * kGiB));
  EXPECT_FALSE(starts(share, 3 * kGiB));
  EXPECT_TRUE(starts(share, 2 * kGiB));
  running.clear();
  EXPECT_TRUE(starts(share, 20 * kGiB)) << "one compile may always run";
}

TEST_F(SharedMachine, NewestCompileGivesWayWhenMemoryRunsShort) {
  ASSERT_TRUE(starts(pool(machine(0b11))) && starts(pool(machine(0b11))));
  EXPECT_TRUE(running.back().may_continue(4 * kGiB));
  EXPECT_TRUE(running.front().may_continue(4 * kGiB));
  EXPECT_FALSE(running.back().may_continue(4 * kGiB));
  running.pop_back();
  EXPECT_TRUE(running.front().may_continue(7 * kGiB));
}

TEST_F(SharedMachine, KilledHolderFreesItsCore) {
  MachineShare& share = pool(machine(0b1));
  kill_holder(stopped_holder());
  EXPECT_TRUE(starts(share));
}

TEST_F(SharedMachine, StoppedHolderIsPassedOver) {
  const pid_t holder = stopped_holder();
  MachineShare& share = pool(machine(0b1));
  bool started = false;
  for (int tries = 0; tries < 3000 && !started; ++tries) started = starts(share);
  EXPECT_TRUE(started);
  kill_holder(holder);
}

TEST_F(SharedMachine, FileThatIsNotPrivateIsLeftAlone) {
  const auto other = scratch.write("other", "text");
  std::filesystem::permissions(other, std::filesystem::perms::all);
  std::filesystem::create_symlink(scratch / "target", scratch / "link");
  for (const auto& path : {other, scratch / "link", scratch / "missing/pools"}) {
    table = path;
    EXPECT_TRUE(starts(pool(machine(0b1))) && starts(pool(machine(0b1)))) << path;
  }
  EXPECT_EQ(read_file(other), "text");
  EXPECT_FALSE(std::filesystem::exists(scratch / "target"));
}

TEST_F(SharedMachine, DamagedTableStillWorks) {
  std::mt19937 random(1);
  std::string bytes(5001, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  std::filesystem::permissions(scratch.write("pools", bytes), std::filesystem::perms::owner_all);
  EXPECT_TRUE(starts(pool(machine(0b1))));
  EXPECT_FALSE(starts(pool(machine(0b1))));
}

}  // namespace
}  // namespace cukiln::test
