// Which configurations to try. It is exhaustive if the budget allows. Otherwise it tries a random
// few, fits a Gaussian process to their ranks, and goes on with those predicted fastest.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "tuning/space.hpp"

namespace cukiln::tuning {

/// The time of each configuration that was tried: infinite if it failed.
using Tried = std::map<Point, double>;

/// Several at once, so that they can be compiled together. None when the search is over.
/// The same arguments give the same batch.
std::vector<Point> next_batch(const Space& space, const Tried& tried, std::size_t budget,
                              std::uint64_t seed);

}  // namespace cukiln::tuning
