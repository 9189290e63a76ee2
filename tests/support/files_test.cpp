#include "support/files.hpp"

#include <cukiln/error.hpp>

#include "common/expect.hpp"
#include "common/scratch.hpp"

namespace cukiln::test {
namespace {

using namespace std::string_literals;

TEST(Files, ByteOrderMarkIsDropped) { EXPECT_EQ(checked_text("\xEF\xBB\xBFx\r\n", "a"), "x\r\n"); }

TEST(Files, WhatIsNotTextIsRefusedWithItsCause) {
  EXPECT_TRUE(
      throws<ArgumentError>([] { checked_text("\xFF\xFEx\0"s, "a.cu"); }, {"a.cu", "UTF-16"}));
  EXPECT_TRUE(throws<ArgumentError>([] { checked_text("x\ny\0"s, "a.cu"); }, {"NUL", "line 2"}));
}

TEST(Files, EndlessFileIsRefused) {
  EXPECT_TRUE(throws<ArgumentError>([] { read_text_file("/dev/zero"); }, {"16 MiB"}));
}

TEST(Files, OversizedOrForeignFileIsNotRead) {
  const Scratch dir;
  const auto path = dir.write("big", "other");
  constexpr std::size_t kMoreThanMemory = std::size_t{1} << 40;
  std::filesystem::resize_file(path, kMoreThanMemory);  // a hole, which takes no space
  EXPECT_TRUE(throws<ArgumentError>([&] { read_users_file(path, kMoreThanMemory - 1); },
                                    {"big is larger than"}));
  EXPECT_EQ(read_users_file(path, kMoreThanMemory, "magic"), "other");
  EXPECT_EQ(read_users_file(dir.write("ours", "magic 1"), 7, "magic"), "magic 1");
}

TEST(Files, UnreadableFileNamesTheReason) {
  const Scratch dir;
  EXPECT_TRUE(throws<ArgumentError>([&] { read_text_file(dir / "no.cu"); }, {"no.cu", "No such"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { read_text_file(dir.path()); }, {"directory"}));
}

TEST(Files, UncommittedWriteLeavesTheOldFileAndNothingElse) {
  const Scratch dir;
  const auto path = dir.write("out", "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 1);
  write_atomically(path, "new");
  EXPECT_EQ(read_file(path), "new");
}

}  // namespace
}  // namespace cukiln::test
