// Changing the stored winners.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "tuning/winners.hpp"

namespace cukiln::tuning {

/// What a search found for one GPU model and problem.
struct SearchOutcome {
  std::string gpu;
  Winner::Texts problem{};
  /// Nothing if no configuration was correct.
  std::optional<Winner> winner{};
  /// Some configurations of the space were not tried.
  bool is_partial = false;
  /// The values of those that failed, as in `Winner::best`.
  std::set<Winner::Texts> rejected{};
};

enum class WinnerChange { none, stored, kept_earlier, removed };

/// The outcome takes the place of the earlier winner for its GPU and problem. After a partial
/// search it does so only if that winner was rejected, or is slower or not `is_current`.
WinnerChange apply_outcome(const SearchOutcome& outcome, std::vector<Winner>& winners,
                           const std::function<bool(const Winner&)>& is_current);

enum class Locking { held, unsupported };

/// Reads the file, calls `edit`, and replaces the file if the winners changed. Other processes are
/// kept out meanwhile, where the file system has locks. Throws `ArgumentError`, also if another
/// keeps its lock for 10 s, and `std::system_error`.
Locking update_winners(const std::filesystem::path& file,
                       const std::function<void(std::vector<Winner>&)>& edit);

}  // namespace cukiln::tuning
