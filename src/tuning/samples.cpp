#include "tuning/samples.hpp"

#include <algorithm>
#include <cmath>

namespace cukiln::runner {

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
  // One sample may have been disturbed, and rarely is the faster of two.
  if (rival > 0 && times.samples >= 2 && times.min > 1.15 * rival) return true;
  if (times.samples >= most_samples || (times.samples >= 3 && seconds_taken >= seconds))
    return true;
  // For normal noise, the median's standard error is 0.93 of the spread over the count's root.
  const double error = 0.93 * times.spread / std::sqrt(static_cast<double>(times.samples));
  return times.samples >= least_samples && error <= noise * times.median;
}

}  // namespace cukiln::runner
