#include "tuning/finalists.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace cukiln::tuning {

void rank_with_finalists(std::vector<std::size_t>& trials,
                         const std::function<double(std::size_t)>& time_of,
                         const std::function<void(std::size_t)>& retime) {
  // This many are timed again, and up to as many more whose first times beat the best so far.
  constexpr std::size_t kFinalists = 5;
  const auto by_time = [&](std::size_t a, std::size_t b) { return time_of(a) < time_of(b); };
  std::stable_sort(trials.begin(), trials.end(), by_time);
  std::set<std::size_t> finalists;
  double best_ms = HUGE_VAL;
  for (const auto n : trials) {
    const double margin = finalists.size() < kFinalists ? 1.15 : 1;
    if (finalists.size() == 2 * kFinalists || !(time_of(n) < margin * best_ms)) break;
    retime(n);
    best_ms = std::min(best_ms, time_of(n));
    if (std::isfinite(time_of(n))) finalists.insert(n);
  }
  std::stable_sort(trials.begin(), trials.end(), by_time);
  std::stable_partition(trials.begin(), trials.end(),
                        [&](std::size_t n) { return finalists.contains(n); });
}

}  // namespace cukiln::tuning
