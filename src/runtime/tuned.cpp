#include <algorithm>
#include <charconv>
#include <cmath>
#include <cukiln/error.hpp>
#include <cukiln/tuned.hpp>

#include "driver/context.hpp"
#include "driver/device.hpp"
#include "runtime/access.hpp"
#include "support/text.hpp"
#include "tuning/winners.hpp"

namespace cukiln {
namespace {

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

}  // namespace

std::optional<TunedParams> tuned_params(const std::filesystem::path& job,
                                        const std::map<std::string, TemplateArgument>& problem) {
  const std::string gpu = driver::describe(driver::current_device()).name;
  const auto file = winners_file_of(job);
  const auto winners = read_winners(file);
  for (const auto& item : problem) {
    const auto has_it = [&](const Winner& winner) { return winner.problem.contains(item.first); };
    if (winners.empty() || std::any_of(winners.begin(), winners.end(), has_it)) continue;
    throw ArgumentError(formatted("no winner in {} has a problem with the parameter '{}'",
                                  file.string(), item.first));
  }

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
    if (!(distance < least) || !winner.is_current(file)) continue;
    least = distance;
    nearest = winner.best;
  }
  return nearest;
}

}  // namespace cukiln
