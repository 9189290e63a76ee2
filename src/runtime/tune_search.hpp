#pragma once

#include <cukiln/tune.hpp>

#include "tuning/sources.hpp"
#include "tuning/space.hpp"

namespace cukiln::detail {

Configuration configuration_at(const tuning::Space& space, tuning::Point point);

struct SearchInPlace {
  TuneResult result;
  /// The files that the configurations' compiles read.
  std::vector<InputFile> inputs{};
  /// If not, the result is the default, and nothing was timed.
  bool is_verified = false;
};

/// Compiles, verifies and times configurations, and leaves the application's memory as it was.
/// `first` is the launch of the default, which is the first configuration that `space` allows.
SearchInPlace search_in_place(const tuning::Space& space, const Launch& first,
                              const LaunchMaker& make_launch, const TuneOptions& options);

}  // namespace cukiln::detail
