#include "request/thin_archive.hpp"

#include <gtest/gtest.h>

#include <cukiln/error.hpp>
#include <random>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "request/link_inputs.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::string member_header(std::string_view name, std::size_t size) {
  return formatted("{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", name, 0, 0, 0, 644, size);
}

class ThinArchive : public testing::Test {
 protected:
  test::Scratch scratch;
  const std::string first = scratch.write("lib/a.o", "one");
  const std::string second = scratch.write("lib/sub/b.o", "four");
  const std::string thin = "!<thin>\n" + member_header("/", 4) + "syms" + member_header("//", 14) +
                           "a.o/\nsub/b.o/\n" + member_header("/0", 3) + member_header("/5", 4);
};

TEST_F(ThinArchive, BecomesAnOrdinaryOneAndListsItsMembers) {
  const Linked archive = read_link_input(scratch.write("lib/thin.a", thin));
  EXPECT_EQ(archive.bytes,
            "!<arch>\n" + member_header("a.o/", 3) + "one\n" + member_header("b.o/", 4) + "four");
  ASSERT_EQ(archive.members.size(), 2U);
  EXPECT_EQ(archive.members[0].path, first);
  EXPECT_EQ(archive.members[1].digest, digest_of("four").hex());
}

TEST_F(ThinArchive, AMissingMemberIsNamed) {
  std::filesystem::remove(second);
  EXPECT_TRUE(test::throws<ArgumentError>(
      [&] { read_link_input(scratch.write("lib/thin.a", thin)); }, {second}));
}

TEST_F(ThinArchive, DamageIsRefusedOrLeavesNoMemberToTheLinker) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    Linked archive{scratch / "lib/thin.a", thin, Linked::Format::library, true, {}};
    archive.bytes[8 + random() % (thin.size() - 8)] = "/ 059\n`"[random() % 7];
    if (round % 4 == 0) archive.bytes.resize(8 + random() % (thin.size() - 8));
    try {
      read_thin_members(archive, 1000);
      ASSERT_TRUE(archive.bytes.starts_with("!<arch>\n") && archive.members.size() <= 2);
    } catch (const ArgumentError& error) {
      ASSERT_TRUE(contains(error.what(), "thin.a is damaged") ||
                  contains(error.what(), "cannot read"))
          << error.what();
    }
  }
}

}  // namespace
}  // namespace cukiln::compile
