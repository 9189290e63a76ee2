#include "tuning/samples.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace cukiln::tuning {

Times summarize(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(samples.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(samples.at(below), samples[std::min(below + 1, samples.size() - 1)],
                     place - std::floor(place));
  };
  return {quantile(0.5), quantile(0), quantile(0.75) - quantile(0.25), samples.size()};
}

bool StopRule::is_met(const std::vector<double>& samples, double seconds_taken) const {
  if (samples.empty()) return false;
  const Times times = summarize(samples);
  // It takes two slow samples, since one may have been disturbed.
  if (rival > 0 && times.samples >= 2 && times.min > 1.15 * rival) return true;
  if (times.samples >= most_samples || (times.samples >= 3 && seconds_taken >= seconds))
    return true;
  // For normal noise, the median's standard error is 0.93 of the spread over the count's root.
  const double error = 0.93 * times.spread / std::sqrt(static_cast<double>(times.samples));
  return times.samples >= least_samples && error <= noise * times.median;
}

std::vector<double> take_samples(const StopRule& rule, const std::function<double()>& take_one) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<double> samples;
  for (std::chrono::duration<double> taken{}; !rule.is_met(samples, taken.count());
       taken = std::chrono::steady_clock::now() - start) {
    samples.push_back(take_one());
  }
  return samples;
}

}  // namespace cukiln::tuning
