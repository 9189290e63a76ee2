#include "runner/tune/trial.hpp"

#include <cmath>

#include "runner/job/words.hpp"
#include "runner/report/page.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kLeadersShown = 5;
constexpr std::size_t kMissingShown = 20;

void print_leaders(Page& page, const TuneReport& report) {
  std::vector<Row> rows{heading({"median", "slower by"})};
  for (const auto& axis : report.space.axes) rows[0].push_back({axis.name, Ink::bold});
  for (const Trial& trial : report.leaders(kLeadersShown)) {
    const double excess = trial.time_ms() / report.best()->time_ms() - 1;
    rows.push_back({{readable_time(trial.time_ms())},
                    {&trial == report.best() ? "-" : formatted("{:.1f}%", 100 * excess)}});
    for (const auto& setting : trial.settings) rows.back().push_back({setting.value});
  }
  page.table(rows);
}

// The first line with an error, which in a compiler's log is seldom the first of all.
std::string gist_of(const std::string& message) {
  const auto lines = split(message, '\n');
  for (const auto line : lines) {
    if (contains(line, "error")) return std::string(line);
  }
  return std::string(message, 0, message.find('\n'));
}

void print_failures(Page& page, const TuneReport& report) {
  std::vector<Row> rows{heading({"failure", "count", "for example"})};
  std::set<TrialStatus> shown{TrialStatus::correct};
  for (const auto& trial : report.trials) {
    if (!shown.insert(trial.outcome).second) continue;
    rows.push_back({{description_of(trial.outcome), Ink::yellow},
                    {std::to_string(report.count(trial.outcome))},
                    {spelled(trial.settings) + ": " + gist_of(trial.message)}});
  }
  if (rows.size() > 1) page.table(rows);
}

// One line, since the output of all the shards may be mixed.
std::string shard_line(const TuneReport& report) {
  const std::string name = formatted("Shard {}/{}", report.shard.number, report.shard.count);
  if (report.trials.empty()) return name + " has nothing to try.\n";
  std::vector<std::string> missing;
  for (const auto number : report.missing_shards.value()) missing.push_back(std::to_string(number));
  if (missing.size() > kMissingShown) {
    missing.resize(kMissingShown);
    missing.emplace_back("...");
  }
  return formatted("{} tried {}, {} correct. The last to finish merges; yet to finish: {}\n", name,
                   counted(report.trials.size(), "configuration"),
                   report.count(TrialStatus::correct), joined(missing));
}

}  // namespace

double Trial::time_ms() const {
  return outcome == TrialStatus::correct ? summarize(times_ms).median : HUGE_VAL;
}

const Trial* TuneReport::best() const {
  if (missing_shards) return nullptr;
  return !trials.empty() && trials[0].outcome == TrialStatus::correct ? trials.data() : nullptr;
}

std::size_t TuneReport::count(TrialStatus outcome) const {
  return std::count_if(trials.begin(), trials.end(),
                       [&](const Trial& trial) { return trial.outcome == outcome; });
}

std::span<const Trial> TuneReport::leaders(std::size_t most) const {
  const auto correct = std::span(trials).first(std::min(most, count(TrialStatus::correct)));
  return {correct.begin(),
          std::is_sorted_until(correct.begin(), correct.end(), [](const Trial& a, const Trial& b) {
            return a.time_ms() < b.time_ms();
          })};
}

std::string TuneReport::extent() const {
  std::string text = formatted("Tried {} of {} in {:.1f} s on {}", trials.size(),
                               counted(space.size - excluded, "configuration"), seconds, device);
  if (shard.count > 1) text = formatted("Merged {} shards. {}", shard.count, text);
  if (resumed > 0) text += formatted(", resuming after {}", resumed);
  if (excluded > 0) text += formatted(". The constraints rule out {} more", excluded);
  return text + ".";
}

const char* description_of(TrialStatus outcome) {
  return std::array{"correct", "wrong result", "does not compile",
                    "faulted", "timed out",    "can't be launched"}
      .at(static_cast<std::size_t>(outcome));
}

std::string to_text(const TuneReport& report, bool colour) {
  if (report.missing_shards) return shard_line(report);
  Page page(colour);
  page.line(report.extent());
  const Trial* best = report.best();
  if (best != nullptr) print_leaders(page, report);
  print_failures(page, report);
  if (best == nullptr) {
    page.line("FAILED: no configuration is correct", Ink::red);
    return page.text();
  }
  if (!report.verified) page.line("No buffer is compared, so nothing was verified.", Ink::yellow);
  const std::string rates = readable_rates(report.work, best->time_ms());
  page.line(formatted("Best: {}, at {}{}", spelled(best->settings), readable_time(best->time_ms()),
                      rates.empty() ? "" : " (" + rates + ")"),
            Ink::green);
  if (!report.stored.empty()) page.line("Stored in " + report.stored + ", for run and bench.");
  return page.text();
}

}  // namespace cukiln::runner
