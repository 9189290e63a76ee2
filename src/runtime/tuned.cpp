#include <algorithm>
#include <charconv>
#include <cmath>
#include <cukiln/error.hpp>
#include <cukiln/tuned.hpp>

#include "driver/context.hpp"
#include "driver/device.hpp"
#include "runtime/access.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/winners.hpp"

namespace cukiln {
namespace {

using tuning::Winner;

struct DistanceFrom {
  double operator()(std::string_view text) const { return text == stored ? 0 : HUGE_VAL; }

  template <class Arithmetic>
  double operator()(Arithmetic wanted) const {
    double number = 0;
    if (std::from_chars(stored.begin(), stored.end(), number).ptr != stored.end()) return HUGE_VAL;
    // Like a logarithm, but defined at 0 and below.
    return std::abs(std::asinh(number) - std::asinh(static_cast<double>(wanted)));
  }

  std::string_view stored;
};

tuning::Assignments settings_for(const std::map<std::string, TemplateArgument>& problem) {
  tuning::Assignments settings;
  settings.reserve(problem.size());
  for (const auto& [name, value] : problem) {
    const auto as_text = [](auto held) { return formatted("{}", held); };
    settings.push_back({name, std::visit(as_text, detail::Access::value(value))});
  }
  return settings;
}

// The library does not parse jobs, so it trusts what a winner records of its job only while the
// job's text is the same. A program may be shipped with the winners and without the job.
class JobText {
 public:
  explicit JobText(const std::filesystem::path& job) {
    if (std::error_code missing; !std::filesystem::is_regular_file(job, missing)) return;
    const std::string text = read_text_file(job);
    digest_ = tuning::token_digest(text);
    has_constraints_ = contains(text, R"("constraints")");
  }

  bool allows(const Winner& winner, const tuning::Assignments& problem, bool is_exact) const {
    // A winner of version 1 is known to meet the constraints only at its own size.
    if (winner.job.empty()) return is_exact || !has_constraints_;
    return (!digest_ || digest_ == winner.job) && winner.is_allowed_with(problem);
  }

 private:
  std::optional<std::string> digest_;
  bool has_constraints_ = false;
};

}  // namespace

std::optional<TunedParams> tuned_params(const std::filesystem::path& job,
                                        const std::map<std::string, TemplateArgument>& problem) {
  const std::string gpu = driver::describe(driver::current_device()).name;
  const auto file = tuning::winners_file_of(job);
  const auto winners = tuning::read_winners(file);
  for (const auto& item : problem) {
    const auto has_it = [&](const Winner& winner) { return winner.problem.contains(item.first); };
    if (winners.empty() || std::any_of(winners.begin(), winners.end(), has_it)) continue;
    throw ArgumentError(formatted("no winner in {} has a problem with the parameter '{}'",
                                  file.string(), item.first));
  }

  const JobText text(job);
  const tuning::Assignments settings = settings_for(problem);
  std::optional<TunedParams> nearest;
  double least = HUGE_VAL;
  for (const auto& winner : winners) {
    double distance = winner.gpu == gpu ? 0 : HUGE_VAL;
    for (const auto& [name, value] : problem) {
      const auto stored = winner.problem.find(name);
      distance += stored == winner.problem.end()
                      ? HUGE_VAL
                      : std::visit(DistanceFrom{stored->second}, detail::Access::value(value));
    }
    if (!(distance < least) || !text.allows(winner, settings, distance == 0) ||
        tuning::changed_source(winner.sources, file.parent_path())) {
      continue;
    }
    least = distance;
    nearest = winner.best;
  }
  return nearest;
}

}  // namespace cukiln
