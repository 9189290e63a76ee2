#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "mutation.hpp"
#include "runner/tune/results_file.hpp"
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
    fresh.trials.push_back(golden.trials[n]);
    file.append_last(fresh);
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

TEST(Results, GoldenWithSourcesIsReadAndWrittenTrialByTrial) {
  const std::string text = read_text_file(GOLDEN_DIR "/with_sources.t4.json");
  const Results golden = parse_t4(text).value();
  EXPECT_EQ(golden.sources, (tuning::Sources{{"k.cu", "89ab"}, {"inc/", ""}, {"v.h", "cdef"}}));

  const test::Scratch scratch;
  Results fresh{golden.device, golden.identity, {}, {{"k.cu", "89ab"}}};
  ResultsFile file(scratch / "t4.json", fresh, false);
  fresh.sources = golden.sources;
  for (const Trial& trial : golden.trials) {
    fresh.trials.push_back(trial);
    file.append_last(fresh);
  }
  EXPECT_EQ(read_text_file(scratch / "t4.json"), text);
}

}  // namespace
}  // namespace cukiln::runner
