#include "tuning/search.hpp"

#include <cmath>
#include <cstdio>
#include <cukiln/error.hpp>

#include "common/expect.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/constraints.hpp"
#include "tuning/samples.hpp"

namespace cukiln::tuning {
namespace {

template <class Time>
Tried searched(const Space& space, std::size_t budget, std::uint64_t seed, Time time_of) {
  Tried tried;
  while (true) {
    const auto batch = next_batch(space, tried, budget, seed);
    if (batch.empty()) return tried;
    for (const Point point : batch) {
      EXPECT_TRUE(space.allows(point) && tried.emplace(point, time_of(point)).second);
    }
  }
}

Space five_axes() {
  const std::vector<std::string> five{"0", "1", "2", "3", "4"};
  Space space({{"A", five}, {"B", five}, {"C", five}, {"D", five}, {"E", {"0", "1", "2"}}});
  space.allowed = Constraints{{{"A", {"0"}}, {"B", {"0"}}}, {{"A + B != 3"}}}.allowed_in(space);
  return space;
}

TEST(Search, IsExhaustiveIfTheBudgetAllowsAndOtherwiseSpendsIt) {
  const Space space = five_axes();
  const auto fails = [](Point) { return HUGE_VAL; };
  EXPECT_EQ(searched(space, space.allowed.size(), 1, fails).size(), space.allowed.size());
  for (const std::size_t budget : {1, 2, 13})
    EXPECT_EQ(searched(space, budget, 1, fails).size(), budget);
  EXPECT_EQ(searched(space, 13, 1, fails), searched(space, 13, 1, fails));
  EXPECT_NE(searched(space, 13, 1, fails), searched(space, 13, 2, fails));
}

// Drawing at random would find it one time in 30.
TEST(Search, FindsTheBottomOfABowl) {
  const Space space = five_axes();
  const auto depth = [&](Point point) {
    double sum = 1;
    for (const Axis& axis : space.axes)
      sum += std::pow(static_cast<double>(axis.choice_at(point)) - 2, 2);
    return sum;
  };
  int found = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    for (const auto& trial : searched(space, 50, seed, depth)) found += trial.second == 1 ? 1 : 0;
  }
  EXPECT_GE(found, 3);
}

// The medians of an exhaustive search of kernels/matmul.json at 4096^3, on an H100 with CUDA 13.0.
// The first line names the columns, and the last column is the time.
std::pair<Space, Tried> recorded_search() {
  const std::string text = read_text_file(TUNING_TEST_DIR "/recorded/matmul_h100.csv");
  std::vector<std::vector<std::string_view>> rows;
  for (const auto line : split(trimmed(text), '\n')) rows.push_back(split(line, ','));
  std::vector<Axis> axes(rows[0].size() - 1);
  for (std::size_t column = 0; column < axes.size(); ++column) {
    std::set<std::uint64_t> values;
    for (std::size_t n = 1; n < rows.size(); ++n)
      values.insert(parse_unsigned(rows[n][column]).value());
    axes[column].name = rows[0][column];
    for (const auto value : values) axes[column].values.push_back(std::to_string(value));
  }
  Space space(axes);
  Tried times;
  for (std::size_t n = 1; n < rows.size(); ++n) {
    Assignments settings;
    for (const auto& axis : axes)
      settings.push_back({axis.name, std::string(rows[n][settings.size()])});
    times[space.point_of(settings).value()] = std::stod(std::string(rows[n].back()));
  }
  for (const auto& entry : times) space.allowed.push_back(entry.first);
  return {space, times};
}

double fastest_of(const Tried& tried) {
  double least = HUGE_VAL;
  for (const auto& entry : tried) least = std::min(least, entry.second);
  return least;
}

TEST(Search, ComesWithinFivePercentOfARecordedBestInAFifthOfItsTrials) {
  const auto recorded = recorded_search();
  const Space& space = recorded.first;
  const Tried& times = recorded.second;
  const std::size_t budget = times.size() / 5;
  std::vector<double> guided;
  std::vector<double> blind;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    guided.push_back(
        fastest_of(searched(space, budget, seed, [&](Point point) { return times.at(point); })));
    const auto shuffled = next_batch(space, {}, times.size(), seed);
    blind.push_back(HUGE_VAL);
    for (std::size_t n = 0; n < budget; ++n)
      blind.back() = std::min(blind.back(), times.at(shuffled[n]));
  }
  const auto excess = [&](double time) { return 100 * (time / fastest_of(times) - 1); };
  std::printf(
      "%zu of %zu trials, 20 seeds: slower than the best by %.1f%% on the median, %.1f%% at worst; "
      "at random, %.1f%%\n",
      budget, times.size(), excess(summarize(guided).median),
      excess(*std::max_element(guided.begin(), guided.end())), excess(summarize(blind).median));
  EXPECT_LE(excess(summarize(guided).median), 5);
  EXPECT_LT(summarize(guided).median, summarize(blind).median);
}

TEST(Samples, HaveTheirMedianAndQuartiles) {
  const Times times = summarize({9, 1, 2, 3, 100, 4});
  EXPECT_TRUE(times.median == 3.5 && times.min == 1 && times.spread == 5.5 && times.samples == 6);
  EXPECT_EQ(summarize({7}).median, 7);
}

TEST(Samples, EndWhenQuietOrClearlySlowOrOutOfTime) {
  const std::vector<double> noisy{1, 2, 1, 2, 1, 2};
  EXPECT_TRUE(StopRule::quick(0).is_met({1, 1, 1, 1, 50}, 0));
  EXPECT_FALSE(StopRule::quick(0).is_met({1, 1}, 100));
  EXPECT_FALSE(StopRule::quick(0).is_met(noisy, 0));
  EXPECT_TRUE(StopRule::quick(0).is_met(noisy, 1));
  EXPECT_TRUE(StopRule::quick(1).is_met({2, 2}, 0));
  EXPECT_FALSE(StopRule::quick(1).is_met({2}, 0) || StopRule::quick(1).is_met({2, 1.1}, 0));
}

}  // namespace
}  // namespace cukiln::tuning
