// The winners of a search, kept as text beside their job.
//
//   file     "cukiln winners 2", then each winner after an empty line
//   winner   "gpu" NAME, "time_ms" NUMBER, "code" DIGEST, "job" DIGEST, and any number of
//            "source" PATH=DIGEST, "problem" NAME=VALUE, "best" NAME=VALUE,
//            ("param" | "integer" | "real") NAME=TEXT, "constraint" EXPRESSION; each on a line
//
// A path is relative to the file. A line feed, a carriage return, `%` and a key's `=` are `%XX`.
// Version 1 has only "gpu", "time_ms", "source", "problem" and "best".
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tuning/constraints.hpp"
#include "tuning/sources.hpp"

namespace cukiln::tuning {

struct Winner {
  using Texts = std::map<std::string, std::string>;

  std::string gpu;
  double time_ms = 0;
  /// Of every configuration that was tried, since a change to a loser may make it win.
  Sources sources{};
  /// The values of the parameters that the search did not vary, and of those that it did.
  Texts problem{};
  Texts best{};
  /// A digest of what else decides the code and its launches, as the defines and options do.
  std::string code{};
  /// The `token_digest` of a job file that `code` and `constraints` are known to hold for.
  std::string job{};
  Constraints constraints{};

  /// The problem's values and the best, as settings that give those values.
  Assignments settings() const;
  /// Whether the best values meet the constraints when `changes` are made to the problem.
  bool is_allowed_with(const Assignments& changes) const;
};

/// `saxpy.tuned` for `saxpy.json`.
std::filesystem::path winners_file_of(const std::filesystem::path& job);

/// Both throw `ArgumentError`. A missing file has no winners.
std::vector<Winner> read_winners(const std::filesystem::path& file);
std::vector<Winner> parse_winners(std::string_view text, std::string_view name);
std::string text_of(const std::vector<Winner>& winners);

}  // namespace cukiln::tuning
