#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <future>
#include <random>
#include <thread>

#include "common/scratch.hpp"
#include "support/child_process.hpp"
#include "support/encoding.hpp"
#include "support/logger.hpp"
#include "support/lru_map.hpp"
#include "support/machine.hpp"

namespace cukiln {
namespace {

struct Record {
  std::vector<std::optional<std::string>> texts;
  std::uint32_t number = 0;

  static auto fields(auto& self) { return std::tie(self.texts, self.number); }
};

TEST(Encoding, RoundTripsAndRefusesEveryPrefix) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Record record{{}, static_cast<std::uint32_t>(random())};
    while (random() % 4 != 0) {
      record.texts.emplace_back();
      if (random() % 3 != 0) record.texts.back().emplace(random() % 9, static_cast<char>(random()));
    }
    const std::string bytes = encode(record);
    const Record back = decode<Record>(bytes).value();
    ASSERT_EQ(Record::fields(back), Record::fields(std::as_const(record)));
    ASSERT_FALSE(decode<Record>(bytes.substr(0, random() % bytes.size())));
    ASSERT_FALSE(decode<Record>(bytes + "x"));
  }
}

TEST(Encoding, HugeCountIsRefusedBeforeItIsAllocated) {
  EXPECT_FALSE(decode<std::vector<int>>(encode(UINT64_MAX)));
}

TEST(LruMap, ForgetsWhatWasUsedLongestAgo) {
  LruMap<int, int> map(2);
  map.put(1, 10);
  map.put(2, 20);
  map.find(1);
  map.put(3, 30);
  EXPECT_EQ(map.find(2), nullptr);
  EXPECT_EQ(*map.find(1), 10);
}

TEST(LruMap, KeepsWithinItsBytes) {
  LruMap<int, int> map(10, 100);
  map.put(1, 10, 60);
  map.put(2, 20, 40);
  map.put(3, 30, 101);
  EXPECT_EQ(map.find(3), nullptr);
  EXPECT_EQ(*map.find(1), 10);
  map.put(4, 40, 1);
  EXPECT_EQ(map.find(2), nullptr);
  EXPECT_EQ(*map.find(1), 10);
}

// As in Python, where the callback waits for the interpreter's lock, which the forking thread
// holds.
TEST(Logger, ForkDoesNotWaitForACallbackAndTheChildCanLog) {
  std::promise<void> entered;
  std::promise<void> forked;
  const Logger log(LogLevel::warning, [&](LogLevel, std::string_view text) {
    if (text == "child") ::_exit(7);
    entered.set_value();
    EXPECT_EQ(forked.get_future().wait_for(std::chrono::seconds(20)), std::future_status::ready);
  });
  const std::jthread writer([&] { log.warn("parent"); });
  entered.get_future().wait();
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(20);
    log.warn("child");
    ::_exit(0);
  }
  forked.set_value();
  int status = 0;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

TEST(Logger, CallbackGetsOneMessageAtATime) {
  int count = 0;
  const Logger log(LogLevel::warning, [&](LogLevel, std::string_view) {
    const int before = count;
    std::this_thread::yield();
    count = before + 1;
  });
  std::vector<std::jthread> writers(4);
  for (auto& writer : writers) {
    writer = std::jthread([&] {
      for (int round = 0; round < 50; ++round) log.warn("message");
    });
  }
  writers.clear();
  EXPECT_EQ(count, 200);
}

TEST(Capacity, LimitOfAParentGroupBinds) {
  const test::Scratch root;
  root.write("proc/self/cgroup", "0::/jobs/7\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "1000000\n");
  root.write("sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/7/memory.max", "max\n");
  EXPECT_EQ(usable_capacity(root.path()).cores, 1U);
  EXPECT_EQ(usable_capacity(root.path()).memory_bytes, 1000000U);
}

TEST(Capacity, ReadsVersionOneGroups) {
  const test::Scratch root;
  root.write("proc/self/cgroup", "4:memory:/a\n3:cpu,cpuacct:/a\n");
  root.write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "4096\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(usable_capacity(root.path()).cores, 1U);
  EXPECT_EQ(usable_capacity(root.path()).memory_bytes, 4096U);
}

TEST(ChildProcess, SaysHowItEndedAndRaisesNoSigpipe) {
  ChildProcess child({"/bin/sh", "-c", "exit 7"});
  ASSERT_TRUE(child.channel().wait_for_hang_up(std::chrono::seconds(60)));
  EXPECT_FALSE(child.channel().send("anyone there?"));
  EXPECT_EQ(child.stop(), "exit status 7");
}

}  // namespace
}  // namespace cukiln
