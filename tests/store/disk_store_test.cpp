#include "store/disk_store.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "store/folder.hpp"
#include "store/maintenance.hpp"

namespace cukiln::store {
namespace {

namespace fs = std::filesystem;

Digest key(int number) { return digest_of(std::to_string(number)); }

TEST(Envelope, VersionOneIsPinned) {
  const std::string golden = read_file(GOLDEN_FOLDER "/version1.entry").value();
  EXPECT_EQ(seal(key(1), "payload"), golden);
  EXPECT_EQ(unseal(key(1), golden).payload, "payload");
}

TEST(Envelope, NoFlippedBitOrCutGoesUnnoticed) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string entry = seal(key(round), std::string(random() % 100, static_cast<char>(round)));
    ASSERT_NE(unseal(key(round + 1), entry).status, Status::found);
    ASSERT_NE(unseal(key(round), entry.substr(0, random() % entry.size())).status, Status::found);
    char& byte = entry[random() % entry.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    ASSERT_NE(unseal(key(round), entry).status, Status::found);
  }
}

TEST(Envelope, AnotherVersionIsNotDamage) {
  std::string entry = seal(key(1), "payload");
  entry[7] = 2;
  EXPECT_EQ(unseal(key(1), entry).status, Status::other_version);
}

class Disk : public testing::Test {
 protected:
  DiskStore open(std::uint64_t max_bytes = 1 << 20, bool is_default = false) {
    return DiskStore({folder, max_bytes, is_default}, log);
  }

  void expect_one_warning_and_no_entry(const DiskStore& store, std::string_view word) {
    for (int number = 0; number < 3; ++number) store.put(key(number), std::string(5000, 'x'));
    EXPECT_EQ(store.get(key(0)).status, Status::absent);
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(test::mentions(warnings[0], {word}));
  }

  test::Scratch scratch;
  fs::path folder = scratch / "deep/cache";
  std::vector<std::string> warnings;
  Logger log{LogLevel::warning,
             [this](LogLevel, std::string_view text) { warnings.emplace_back(text); }};
};

TEST_F(Disk, FolderIsCreatedPrivate) {
  open().put(key(1), "one");
  EXPECT_EQ(open().get(key(1)).payload, "one");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Disk, FolderMadeForAGroupStaysShared) {
  fs::create_directories(folder);
  ::chmod(folder.c_str(), 0770);
  open().put(key(1), "one");
  EXPECT_EQ(fs::status(entry_path(folder, key(1))).permissions(), fs::perms(0660));
}

TEST_F(Disk, DefaultFolderThatAnyoneCanWriteIsNotTrusted) {
  open().put(key(0), "planted");
  ::chmod(folder.c_str(), 0777);
  expect_one_warning_and_no_entry(open(1 << 20, true), "CUKILN_CACHE_DIR");
}

TEST_F(Disk, NoHomeCostsOneWarning) {
  folder.clear();
  expect_one_warning_and_no_entry(open(), "HOME");
}

TEST_F(Disk, FolderThatCannotBeMadeCostsOneWarning) {
  scratch.write("deep", "a file");
  expect_one_warning_and_no_entry(open(), "deep");
}

TEST_F(Disk, FailedWriteCostsOneWarningAndLeavesNothing) {
  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const DiskStore store = open();
  ::setrlimit(RLIMIT_FSIZE, &small);
  store.put(key(0), std::string(5000, 'x'));
  store.put(key(1), std::string(5000, 'x'));
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(list_files(folder).empty());
}

TEST_F(Disk, EvictsTheLeastRecentlyUsed) {
  const DiskStore store = open(100'000);
  for (int number = 0; number < 9; ++number) {
    store.put(key(number), std::string(10'000, 'x'));
    fs::last_write_time(entry_path(folder, key(number)),
                        fs::file_time_type::clock::now() - std::chrono::hours(20 - number));
  }
  store.get(key(0));
  store.put(key(9), std::string(10'000, 'x'));
  EXPECT_LE(measure(folder).bytes, 100'000U);
  EXPECT_EQ(store.get(key(0)).status, Status::found);
  EXPECT_EQ(store.get(key(1)).status, Status::absent);
  EXPECT_EQ(store.get(key(9)).status, Status::found);
}

TEST_F(Disk, LockExcludesOnlyItsOwnKey) {
  const DiskStore store = open();
  auto first = store.turns();
  ASSERT_TRUE(first->try_take(key(1)));
  EXPECT_FALSE(store.turns()->try_take(key(1)));
  EXPECT_TRUE(store.turns()->try_take(key(2)));
  first.reset();
  EXPECT_TRUE(store.turns()->try_take(key(1)));
}

TEST_F(Disk, LockDiesWithItsHolder) {
  const DiskStore store = open();
  const pid_t holder = ::fork();
  if (holder == 0) {
    const auto locks = store.turns();
    if (locks && locks->try_take(key(1))) ::raise(SIGSTOP);
    ::_exit(1);
  }
  ::waitpid(holder, nullptr, WUNTRACED);
  EXPECT_FALSE(store.turns()->try_take(key(1)));
  ::kill(holder, SIGKILL);
  ::waitpid(holder, nullptr, 0);
  EXPECT_TRUE(store.turns()->try_take(key(1)));
}

TEST_F(Disk, VerifyRemovesWhatIsDamaged) {
  open().put(key(1), "one");
  open().put(key(2), "two");
  fs::resize_file(entry_path(folder, key(2)), 41);
  const Verdict verdict = verify(folder);
  EXPECT_EQ(verdict.intact.entries, 1U);
  EXPECT_EQ(verdict.damaged.entries, 1U);
  EXPECT_EQ(measure(folder).entries, 1U);
}

TEST_F(Disk, ClearRemovesOnlyWhatWasStored) {
  open().put(key(1), "one");
  const fs::path kept = open().keep_source(key(2), {{"k.cu", "code"}}).value();
  const auto notes = scratch.write(folder / "notes.txt", "mine");
  const auto inner = scratch.write(entry_path(folder, key(1)).replace_filename("my.entry"), "mine");
  EXPECT_EQ(clear(folder).entries, 1U);
  EXPECT_FALSE(fs::exists(kept));
  EXPECT_TRUE(fs::exists(notes));
  EXPECT_TRUE(fs::exists(inner));
}

}  // namespace
}  // namespace cukiln::store
