// The winners of `cukiln tune`, kept as text beside their job. The runner writes them, and the
// library reads them too.
//
//   file     "cukiln winners 1", then each winner after an empty line
//   winner   "gpu" NAME, "time_ms" NUMBER, and any number of
//            "source" PATH=DIGEST, "problem" NAME=VALUE, "best" NAME=VALUE; each on a line
//
// A path is relative to the file. A line feed, a carriage return, `%` and a key's `=` are `%XX`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln {

struct Winner {
  using Texts = std::map<std::string, std::string>;

  std::string gpu;
  double time_ms = 0;
  /// The `source_digest` of each file that the kernels come from.
  Texts sources{};
  /// The job's parameters that the search did not vary, and those that it did.
  Texts problem{};
  Texts best{};

  /// None of the sources has changed. `file` is where the winner is kept.
  bool is_current(const std::filesystem::path& file) const;
  friend bool operator==(const Winner&, const Winner&) = default;
};

/// `saxpy.tuned` for `saxpy.json`.
std::filesystem::path winners_file_of(const std::filesystem::path& job);
/// It ignores carriage returns, which a checkout may add. Empty if the file can't be read.
std::string source_digest(const std::filesystem::path& path);

/// Both throw `ArgumentError`. A missing file has no winners.
std::vector<Winner> read_winners(const std::filesystem::path& file);
std::vector<Winner> parse_winners(std::string_view text, std::string_view name);
std::string text_of(const std::vector<Winner>& winners);

}  // namespace cukiln
