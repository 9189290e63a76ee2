#include <future>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "runner/mutation.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/winner_store.hpp"

namespace cukiln::tuning {
namespace {

namespace fs = std::filesystem;
using Texts = Winner::Texts;

std::string golden_winners(int version) {
  return read_text_file(formatted(TUNING_TEST_DIR "/golden/version{}.tuned", version));
}

TEST(Winners, GoldenVersion1KeepsItsMeaning) {
  const std::string text = golden_winners(1);
  const std::vector<Winner> expected{{"Some GPU",
                                      0.125,
                                      {{"../a=b.cu", "0123456789abcdef0123456789abcdef"}},
                                      {{"N", "1000"}, {"T", "unsigned char"}},
                                      {{"BLOCK", "256"}, {"STEP", "x %= 2;\ny = 1;"}}},
                                     {"Another", 2, {}, {}, {{"BLOCK", "64"}}}};
  EXPECT_EQ(text_of(expected), replaced(text, "winners 1", "winners 2"));
  EXPECT_EQ(text_of(parse_winners(text, "f")), text_of(expected));
  EXPECT_EQ(text_of(parse_winners(replaced(text, "\n", " \r\n"), "f")), text_of(expected));
}

TEST(Winners, GoldenVersion2KeepsItsMeaning) {
  const auto winners = parse_winners(golden_winners(2), "f");
  EXPECT_EQ(text_of(winners), golden_winners(2));
  const Winner& winner = winners.at(0);
  EXPECT_TRUE(winner.code == "0123" && winner.job == "4567");
  EXPECT_EQ(winner.sources, (Sources{{"inc/", ""}, {"k.cu", "89ab"}}));
  EXPECT_TRUE(winner.is_allowed_with({}));
  EXPECT_TRUE(winner.is_allowed_with({{"N", "1501.0"}, {"GAIN", "4"}}));
  EXPECT_FALSE(winner.is_allowed_with({{"N", "1250"}}));
  EXPECT_FALSE(winner.is_allowed_with({{"GAIN", "0"}}));
  EXPECT_TRUE(
      test::throws<ArgumentError>([] { parse_winners("cukiln winners 3\n", "f"); }, {"version 3"}));
}

TEST(Winners, DamagedOnesAreRefusedOrUsable) {
  for (const int version : {1, 2}) {
    const int refused = test::refused_mutations(golden_winners(version), 400, [](const auto& text) {
      const auto winners = parse_winners(text, "f");
      for (const Winner& winner : winners) winner.is_allowed_with({{"N", "1"}});
      EXPECT_EQ(parse_winners(text_of(winners), "f").size(), winners.size());
    });
    EXPECT_TRUE(refused > 100 && refused < 400) << refused;
  }
}

TEST(Sources, GoStaleWithAnEditOrANewFileButNotWithLineEnds) {
  const test::Scratch scratch;
  const std::vector<InputFile> inputs{
      {scratch.write("a.h", "int a;\n"), digest_of("int a;\n").hex()},
      {scratch / "b.h", ""},
      {scratch / "inc/", ""}};
  const Sources sources = sources_of(inputs, scratch.path());
  scratch.write("a.h", "int a;\r\n");
  EXPECT_FALSE(changed_source(sources, scratch.path()));
  fs::create_directory(scratch / "inc");
  EXPECT_EQ(changed_source(sources, scratch.path()), "inc/");
  scratch.write("b.h", "");
  EXPECT_EQ(changed_source(sources, scratch.path()), "b.h");
  scratch.write("a.h", "int b;\n");
  EXPECT_EQ(changed_source(sources, scratch.path()), "a.h");
}

TEST(Sources, FileThatChangedSinceItsCompileIsNeverCurrent) {
  const test::Scratch scratch;
  const std::vector<InputFile> inputs{{scratch.write("a.h", "new"), digest_of("old").hex()}};
  EXPECT_EQ(changed_source(sources_of(inputs, scratch.path()), scratch.path()), "a.h");
}

TEST(Sources, NamesLeadToTheFileFromALinkedFolder) {
  const test::Scratch scratch;
  scratch.write("deep/jobs/k.cu", "");
  fs::create_directory_symlink("deep/jobs", scratch / "link");
  for (const auto& file : {scratch.write("a.h", ""), scratch / "link/../jobs/k.cu"}) {
    const fs::path name = source_name(file, scratch / "link");
    EXPECT_TRUE(name.is_relative() && fs::equivalent(scratch / "link" / name, file)) << name;
  }
}

TEST(WinnerStore, PartialSearchOverrulesOnlyASlowerStaleOrRejectedWinner) {
  const Texts earlier{{"B", "1"}};
  const auto change = [&](std::optional<double> time_ms, bool is_partial, std::set<Texts> rejected,
                          bool is_current = true) {
    std::vector<Winner> winners{{"G", 2, {}, {}, earlier}, {"H", 9}};
    SearchOutcome outcome{"G", {}, {}, is_partial, std::move(rejected)};
    if (time_ms) outcome.winner = {"G", *time_ms};
    const auto result = apply_outcome(outcome, winners, [&](const Winner&) { return is_current; });
    EXPECT_EQ(winners.back().gpu, "H");
    EXPECT_EQ(winners.front().time_ms, result == WinnerChange::stored    ? time_ms.value()
                                       : result == WinnerChange::removed ? 9
                                                                         : 2);
    return result;
  };
  EXPECT_EQ(change(3, true, {}), WinnerChange::kept_earlier);
  EXPECT_EQ(change(1, true, {}), WinnerChange::stored);
  EXPECT_EQ(change(3, false, {}), WinnerChange::stored);
  EXPECT_EQ(change(3, true, {}, /*is_current=*/false), WinnerChange::stored);
  EXPECT_EQ(change(3, true, {earlier}), WinnerChange::stored);
  EXPECT_EQ(change({}, true, {Texts{{"B", "2"}}}), WinnerChange::none);
  EXPECT_EQ(change({}, true, {earlier}), WinnerChange::removed);
  EXPECT_EQ(change({}, false, {}), WinnerChange::removed);
}

TEST(WinnerStore, UpdatesAtOnceLoseNothingAndLeaveNoLock) {
  const test::Scratch scratch;
  const auto add_some = [&] {
    for (int n = 0; n < 20; ++n) {
      update_winners(scratch / "job.tuned", [](auto& winners) { winners.push_back({"G", 1}); });
    }
  };
  std::vector<std::future<void>> writers(4);
  for (auto& writer : writers) writer = std::async(std::launch::async, add_some);
  for (auto& writer : writers) writer.get();
  EXPECT_EQ(read_winners(scratch / "job.tuned").size(), 80U);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

}  // namespace

}  // namespace cukiln::tuning
