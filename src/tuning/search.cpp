#include "tuning/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

namespace cukiln::tuning {
namespace {

constexpr std::size_t kModelPoints = 256;
constexpr std::size_t kRandomCandidates = 1000;
constexpr std::size_t kLeadersExplored = 4;

// The standard fixes this engine's numbers, but not what its distributions make of them.
using Random = std::mt19937_64;

std::vector<Point> draw_untried(const Space& space, const Tried& tried, std::size_t count,
                                Random& random) {
  std::vector<Point> pool;
  std::copy_if(space.allowed.begin(), space.allowed.end(), std::back_inserter(pool),
               [&](Point point) { return !tried.contains(point); });
  count = std::min(count, pool.size());
  for (std::size_t n = 0; n < count; ++n)
    std::swap(pool[n], pool[n + random() % (pool.size() - n)]);
  pool.resize(count);
  return pool;
}

std::vector<Point> fastest_first(const Tried& tried) {
  std::vector<Point> points;
  for (const auto& entry : tried) points.push_back(entry.first);
  std::stable_sort(points.begin(), points.end(),
                   [&](Point a, Point b) { return tried.at(a) < tried.at(b); });
  return points;
}

// The mean of a Gaussian process. Ranks stand in for times, so that failures and outliers weigh no
// more than other slow configurations.
class RankModel {
 public:
  RankModel(const Space& space, const Tried& tried, const std::vector<Point>& ranked)
      : space_(space) {
    std::vector<double> scores;
    const auto count = static_cast<double>(ranked.size());
    for (std::size_t n = 0; n < ranked.size();
         n += n < kModelPoints / 2 ? 1 : 1 + 2 * ranked.size() / kModelPoints) {
      const double lead = std::isinf(tried.at(ranked[n])) ? 0 : 1 - static_cast<double>(n) / count;
      points_.push_back(ranked[n]);
      scores.push_back(lead * lead - 1.0 / 3);  // whose mean is 0
    }
    fit(scores);
  }

  /// Higher is faster.
  double predict(Point point) const {
    double sum = 0;
    for (std::size_t n = 0; n < points_.size(); ++n)
      sum += weights_[n] * likeness(point, points_[n]);
    return sum;
  }

 private:
  // Values that are listed next to each other are taken to be more alike.
  double likeness(Point a, Point b) const {
    double product = 1;
    for (const Axis& axis : space_.axes) {
      const auto [low, high] = std::minmax({axis.choice_at(a), axis.choice_at(b)});
      if (low == high) continue;
      product *=
          0.8 - 0.35 * static_cast<double>(high - low) / static_cast<double>(axis.values.size());
    }
    return product;
  }

  // Solves (likeness + noise) weights = scores, by the iteration of Gauss and Seidel.
  void fit(const std::vector<double>& scores) {
    constexpr double kNoise = 0.1;
    const std::size_t size = points_.size();
    std::vector<double> matrix;
    for (const Point a : points_) {
      for (const Point b : points_) matrix.push_back(likeness(a, b) + (a == b ? kNoise : 0));
    }
    weights_.resize(size);
    for (int sweep = 0; sweep < 40; ++sweep) {
      for (std::size_t row = 0; row < size; ++row) {
        const double fitted =
            std::inner_product(weights_.begin(), weights_.end(), &matrix[row * size], 0.0);
        weights_[row] += (scores[row] - fitted) / (1 + kNoise);
      }
    }
  }

  const Space& space_;
  std::vector<Point> points_;
  std::vector<double> weights_;
};

// In a large space, a random draw would miss the points next to a fast one.
void add_neighbours(const Space& space, const Tried& tried, Point point, std::set<Point>& found) {
  constexpr std::size_t kReach = 16;
  for (const Axis& axis : space.axes) {
    const std::size_t own = axis.choice_at(point);
    const std::size_t end = std::min(own + kReach + 1, axis.values.size());
    for (std::size_t choice = own - std::min(own, kReach); choice < end; ++choice) {
      const auto other = static_cast<Point>(point + (choice - own) * axis.stride);
      if (!tried.contains(other) && space.allows(other)) found.insert(other);
    }
  }
}

}  // namespace

std::vector<Point> next_batch(const Space& space, const Tried& tried, std::size_t budget,
                              std::uint64_t seed) {
  if (tried.size() >= budget) return {};
  Random random(seed * 0x9E3779B97F4A7C15 + tried.size());
  if (space.allowed.size() <= budget) return draw_untried(space, tried, budget, random);
  const std::size_t opening = (budget + 3) / 4;
  if (tried.size() < opening) return draw_untried(space, tried, opening - tried.size(), random);

  const auto ranked = fastest_first(tried);
  const auto drawn = draw_untried(space, tried, kRandomCandidates, random);
  std::set<Point> candidates(drawn.begin(), drawn.end());
  for (std::size_t n = 0; n < std::min(kLeadersExplored, ranked.size()); ++n) {
    add_neighbours(space, tried, ranked[n], candidates);
  }
  const RankModel model(space, tried, ranked);
  std::vector<std::pair<double, Point>> prospects;
  prospects.reserve(candidates.size());
  for (const Point point : candidates) prospects.emplace_back(-model.predict(point), point);
  std::sort(prospects.begin(), prospects.end());

  std::vector<Point> batch(std::min({1 + budget / 10, budget - tried.size(), prospects.size()}));
  for (std::size_t n = 0; n < batch.size(); ++n) batch[n] = prospects[n].second;
  return batch;
}

}  // namespace cukiln::tuning
