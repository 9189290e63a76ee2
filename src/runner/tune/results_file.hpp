#pragma once

#include <filesystem>

#include "runner/tune/t4.hpp"
#include "support/files.hpp"

namespace cukiln::runner {

/// A T4 file that is valid after each trial, and that only one search writes at a time.
class ResultsFile {
 public:
  /// Adds the file's trials to `results` if it can resume from them. Others are dropped if
  /// the file `is_scratch`, and are otherwise kept under another name. Throws `ArgumentError` for a
  /// file that is not ours or is in use, and `std::system_error`.
  ResultsFile(std::filesystem::path path, Results& results, bool is_scratch);

  const std::filesystem::path& path() const { return path_; }
  /// Where the results of another search went. Empty if there were none.
  const std::filesystem::path& aside() const { return aside_; }

  /// Adds the trial that `results` has just gained.
  void append_last(const Results& results);
  /// Writes it anew, since the leaders' times have changed, or removes it if it is scratch.
  void finish(const Results& results);

 private:
  void lock();
  void set_aside(std::string_view text);
  void rewrite(const Results& results);

  std::filesystem::path path_;
  std::filesystem::path aside_;
  bool is_scratch_;
  /// None for a pipe or a device, which gets the results at the end.
  FileDescriptor file_;
  /// Where the closing starts. 0 until the file is written.
  std::size_t end_ = 0;
  bool is_empty_ = true;
  tuning::Sources written_;
};

/// What the file holds, if it exists and `search` can resume from it. Throws as `ResultsFile` does,
/// but only reads.
std::optional<Results> resumable_results(const std::filesystem::path& path, const Results& search);

}  // namespace cukiln::runner
