// The statistics of repeated timings, and the rule for when to stop taking more.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace cukiln::tuning {

struct Times {
  double median = 0;
  double min = 0;
  /// The distance between the quartiles.
  double spread = 0;
  std::size_t samples = 0;
};

/// There must be a sample.
Times summarize(std::vector<double> samples);

struct StopRule {
  /// Fewer say nothing about the noise.
  std::size_t least_samples = 0;
  std::size_t most_samples = 0;
  /// The standard error of the median, as a share of it, that is good enough.
  double noise = 0;
  /// Once sampling has taken this long, three samples are enough.
  double seconds = 0;
  /// It also stops once the samples are clearly slower than this, unless it is 0.
  double rival = 0;

  static StopRule quick(double rival) { return {5, 50, 0.01, 0.05, rival}; }
  static StopRule thorough() { return {20, 1000, 0.002, 0.3, 0}; }

  bool is_met(const std::vector<double>& samples, double seconds_taken) const;
};

/// Calls `take_one` until the rule is met.
std::vector<double> take_samples(const StopRule& rule, const std::function<double()>& take_one);

}  // namespace cukiln::tuning
