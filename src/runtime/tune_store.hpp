#pragma once

#include <cukiln/tune.hpp>
#include <optional>

#include "runtime/tune_search.hpp"
#include "support/logger.hpp"
#include "tuning/winners.hpp"

namespace cukiln::detail {

/// The place of one search's winner. Trouble with the file is only a warning.
class StoredWinner {
 public:
  /// `first` is the launch of the default configuration. It refers to its arguments.
  StoredWinner(const tuning::Space& space, const TuneProblem& problem, const Launch& first,
               const TuneOptions& options);

  /// Nothing unless the search, the code and the winner's launch are as they were.
  std::optional<TuneResult> find(const LaunchMaker& make_launch) const;
  void store(const SearchInPlace& found) const;

 private:
  bool has_current_sources(const tuning::Winner& winner) const;
  std::string code_digest(const Launch& best) const;

  const tuning::Space& space_;
  const Launch& first_;
  const Logger& log_;
  std::string gpu_;
  /// The caller's, and `search`: a digest of the space, the options and the kernel's name.
  tuning::Winner::Texts problem_;
  /// Empty if there is no place for one.
  std::filesystem::path file_;
  /// What the paths of the sources are relative to.
  std::filesystem::path folder_;
};

}  // namespace cukiln::detail
