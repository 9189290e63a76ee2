#include <cukiln/error.hpp>

#include "common/expect.hpp"
#include "runner/job/job.hpp"
#include "runner/job/job_space.hpp"
#include "runner/tune/winner.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

Document tuned_job(const std::string& space, const std::string& constraints,
                   const std::string& more = "") {
  return parse_document({"job.json", "",
                         formatted(R"({{{} "tune": {{"space": {{{}}}, "constraints": [{}]}}}})",
                                   more, space, constraints)});
}

std::string allowed_in(const Space& space) {
  std::vector<std::string> lines;
  for (const Point point : space.allowed) lines.push_back(spelled(space.settings_at(point)));
  return joined(lines);
}

TEST(Space, ConstraintsSeeDerivedParameters) {
  const Document job = tuned_job(R"("X": [1, 2, 4], "Y": [8, 16], "ON": [true, false])",
                                 R"("ALL <= LIMIT", "ON || X > 1", "X != 2")",
                                 R"("params": {"LIMIT": 32, "ALL": "AREA", "AREA": "X * Y"},)");
  EXPECT_EQ(allowed_in(read_space(job, {})),
            "X=1 Y=8 ON=true, X=1 Y=16 ON=true, X=4 Y=8 ON=true, X=4 Y=8 ON=false");
  EXPECT_EQ(allowed_in(read_space(job, {{"LIMIT", "16"}, {"Y", "3"}, {"ON", "false"}})),
            "X=4 Y=3 ON=false");
}

TEST(Space, ValueMayUseAnotherAxis) {
  const Document job =
      tuned_job(R"("X": [1, 2], "Y": ["X", "3 * X"], "T": "float")", R"("Y >= 2 && Y < 6")");
  EXPECT_EQ(allowed_in(read_space(job, {})), "X=1 Y=3 * X T=float, X=2 Y=X T=float");
}

TEST(Space, MistakesAreNamed) {
  const auto refuses = [](const Document& job, std::initializer_list<std::string_view> words) {
    return test::throws<ArgumentError>([&] { read_space(job, {}); }, words);
  };
  EXPECT_TRUE(refuses(tuned_job(R"("X": [1, 1])", ""), {"tune.space.X[1]", "twice"}));
  EXPECT_TRUE(refuses(tuned_job(R"("X": [])", ""), {"tune.space.X", "empty"}));
  EXPECT_TRUE(refuses(tuned_job(R"("X": [1, 0])", R"("4 % X == 0")"), {"constraints[0]", "X=0"}));
  EXPECT_TRUE(refuses(tuned_job(R"("XX": [1])", R"("XY > 0")"), {"'XY'", "'XX'"}));
  EXPECT_TRUE(refuses(tuned_job(R"("X": [1])", R"("X > 0", "X > 1")"),
                      {"constraints[1]", "no configuration"}));
  std::vector<std::string> axes(70);
  for (std::size_t n = 0; n < axes.size(); ++n) axes[n] = formatted(R"("P{}": [0, 1])", n);
  EXPECT_TRUE(refuses(tuned_job(joined(axes), ""), {"10^7"}));
}

TEST(DataKey, ChangesOnlyWithWhatTheArraysUse) {
  const auto differs = [](const std::string& more, const char* name) {
    const Document job = tuned_job(
        R"("N": [1, 2], "BN": [1, 2], "D": [1, 2])", "",
        R"("params": {"TWICE": "2 * N"}, "defines": {"X": "${D}"}, "launches": [{"block": "BN"}], "buffers": {"x": {"shape": "TWICE"}},)" +
            more);
    return data_key(job, {}) != data_key(job, {{name, "2"}});
  };
  EXPECT_TRUE(differs("", "N"));
  EXPECT_FALSE(differs("", "BN") || differs("", "D") || differs(R"("reference": [],)", "BN"));
  EXPECT_TRUE(differs(R"("reference": [],)", "D"));
}

// Stored winners hold this digest, so a change to it would make them all stale.
TEST(CodeDigest, IsPinnedAndIgnoresWhatIsNotCompiledOrLaunched) {
  const auto digest = [](const std::string& more, const char* value = "2") {
    const std::string keys = R"("source": "k.cu", "defines": {"X": "${B}", "Y": null},
        "launches": [{"kernel": "k", "grid": 1.5, "dependent": true}],)";
    return code_digest(tuned_job(R"("B": [1, 2])", "", keys + more), {{"B", value}});
  };
  EXPECT_EQ(digest(""), "7c45ca9975ecb5587480025a8a64b5a2");
  EXPECT_EQ(digest(R"("work": {"flops": 1}, /* a comment */ "buffers": {},)"), digest(""));
  EXPECT_NE(digest(R"("options": ["-G"],)"), digest(""));
  EXPECT_NE(digest("", "1"), digest(""));
}

}  // namespace

}  // namespace cukiln::runner
