#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "mutation.hpp"
#include "runner/tune/results_file.hpp"
#include "runner/tune/winner.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::string golden_t4() { return read_text_file(GOLDEN_DIR "/version1.t4.json"); }

TEST(Results, GoldenVersion1IsReadAndWrittenTrialByTrial) {
  const Results golden = parse_t4(golden_t4()).value();
  ASSERT_EQ(golden.trials.size(), 2U);
  EXPECT_EQ(spelled(golden.trials[1].settings), "BLOCK=64 T=${U} ON=false GAIN=2.0");
  EXPECT_TRUE(golden.trials[0].time_ms() == 1.5 &&
              golden.trials[1].outcome == TrialStatus::timeout);

  const test::Scratch scratch;
  Results fresh{golden.device, golden.identity};
  ResultsFile file(scratch / "t4.json", fresh, false);
  for (std::size_t n = 0; n < 2; ++n) {
    EXPECT_EQ(parse_t4(read_text_file(scratch / "t4.json")).value().trials.size(), n);
    file.append(golden.trials[n]);
  }
  EXPECT_EQ(read_text_file(scratch / "t4.json"), golden_t4());
  EXPECT_TRUE(test::throws<ArgumentError>([&] { ResultsFile(scratch / "t4.json", fresh, false); },
                                          {"another search"}));
}

TEST(Results, AFileThatWasCutShortKeepsItsWholeEntries) {
  const std::string text = golden_t4();
  EXPECT_EQ(parse_t4(text.substr(0, text.size() - 2)).value().trials.size(), 2U);
  EXPECT_EQ(parse_t4(text.substr(0, text.size() - 20)).value().trials.size(), 1U);
  EXPECT_FALSE(parse_t4(text.substr(0, 20)));
}

TEST(Results, ValuesAreReadBackAsTheyWereSpelled) {
  for (const char* value : {"0.5", "0.50", "1e3", "1e+20", "256.0", "-0", "-7", " 8", "true"}) {
    const Trial trial{{{"V", value}}, TrialStatus::timeout};
    const auto read = parse_t4(t4_opening({}) + t4_entry(trial) + std::string(kT4Closing));
    EXPECT_EQ(read.value().trials.at(0).settings.at(0).value, value);
  }
}

TEST(Results, OtherContentsAreNeverLost) {
  const test::Scratch scratch;
  Results other{"Some GPU", "4567"};
  const ResultsFile file(scratch.write("t4.json", golden_t4()), other, false);
  EXPECT_TRUE(other.trials.empty());
  EXPECT_EQ(read_file(scratch / "t4.json.1"), golden_t4());
  const auto notes = scratch.write("notes.json", "{}");
  EXPECT_TRUE(
      test::throws<ArgumentError>([&] { ResultsFile(notes, other, false); }, {"another name"}));
  EXPECT_EQ(read_file(notes), "{}");
}

TEST(Results, DamagedOnesAreRefusedOrUsable) {
  const int refused = test::refused_mutations(golden_t4(), 400, [](const std::string& text) {
    const auto results = parse_t4(text);
    if (!results) throw ArgumentError("not ours");
    for (const auto& trial : results->trials) EXPECT_GT(trial.time_ms(), 0);
  });
  EXPECT_TRUE(refused > 200 && refused < 400) << refused;
}

TEST(Results, PageKeepsUsersTextAsText) {
  TuneReport report{"<job>.json", "A&B", Space({Axis{"T", {"pair<b>", "</pre>"}}})};
  report.trials = {{{{"T", "pair<b>"}}, TrialStatus::correct, "", {2.0}},
                   {{{"T", "</pre>"}}, TrialStatus::compile, "<script>"}};
  const std::string html = to_html(report);
  EXPECT_TRUE(test::mentions(html, {"&lt;job&gt;", "A&amp;B", "pair&lt;b&gt;", "&lt;script&gt;",
                                    "all failed", "nothing was verified"}));
  EXPECT_FALSE(contains(html, "<script") || contains(html, "pair<b>") || contains(html, "http"));
}

TEST(Winners, GoldenVersion1KeepsItsMeaning) {
  const std::string text = read_text_file(GOLDEN_DIR "/version1.tuned");
  const std::vector<Winner> expected{{"Some GPU",
                                      0.125,
                                      {{"../a=b.cu", "0123456789abcdef0123456789abcdef"}},
                                      {{"N", "1000"}, {"T", "unsigned char"}},
                                      {{"BLOCK", "256"}, {"STEP", "x %= 2;\ny = 1;"}}},
                                     {"Another", 2, {}, {}, {{"BLOCK", "64"}}}};
  EXPECT_EQ(parse_winners(text, "f"), expected);
  EXPECT_EQ(parse_winners(replaced(text, "\n", " \r\n"), "f"), expected);
  EXPECT_EQ(text_of(expected), text);
  const int refused = test::refused_mutations(text, 400, [](const std::string& changed) {
    const auto winners = parse_winners(changed, "f");
    EXPECT_EQ(parse_winners(text_of(winners), "f").size(), winners.size());
  });
  EXPECT_TRUE(refused > 100 && refused < 400) << refused;
}

TEST(Winners, GoStaleWithAHeaderButNotWithLineEnds) {
  const test::Scratch scratch;
  Job job;
  job.name = scratch / "job.json";
  job.source = scratch.write("k.cu", "#include <cuda_fp16.h>\n # include \"a.h\"\n");
  scratch.write("a.h", "#include \"b.h\"\n#include \"a.h\"\n");
  scratch.write("b.h", "int b;\n");
  const Winner winner{.gpu = "G", .sources = sources_of(job)};
  scratch.write("b.h", "int b;\r\n");
  EXPECT_TRUE(winner.sources.size() == 3 && winner.is_current(scratch / "job.tuned"));
  scratch.write("b.h", "int c;\n");
  EXPECT_FALSE(winner.is_current(scratch / "job.tuned"));
}

TEST(Winners, PartialSearchReplacesOnlyASlowerOne) {
  const test::Scratch scratch;
  const auto job = scratch.write("job.json", "{}");
  EXPECT_TRUE(store_winner(job, {"G", 2}, true) && store_winner(job, {"H", 9}, true));
  EXPECT_FALSE(store_winner(job, {"G", 3}, true));
  EXPECT_TRUE(store_winner(job, {"G", 1}, true) && store_winner(job, {"G", 5}, false));
  EXPECT_EQ(read_winners(scratch / "job.tuned"), (std::vector<Winner>{{"G", 5}, {"H", 9}}));
}

}  // namespace
}  // namespace cukiln::runner
