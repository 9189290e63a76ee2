// Version 1.0.0 of T4, the open format for autotuning results that Kernel Tuner also writes.
//
// Our own keys are `cukiln_job` in the metadata, `message` in a result, and `cukiln_sources` in
// both. A result lists only the sources that nothing before it has, so that it can be appended.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tune/trial.hpp"
#include "tuning/sources.hpp"

namespace cukiln::runner {

struct Results {
  std::string device;
  /// A digest of the GPU model, the job, the problem and the data.
  std::string identity;
  std::vector<Trial> trials{};
  /// What the trials were compiled from.
  tuning::Sources sources{};
  /// The job's folder, which the sources are relative to. It is not stored.
  std::filesystem::path folder{};

  /// Whether the trials of an earlier search hold for this one.
  bool can_resume(const Results& earlier) const {
    return earlier.identity == identity && !tuning::changed_source(earlier.sources, folder);
  }
};

/// A file is the opening, the entries with commas between them, and the closing.
std::string t4_opening(const Results& results);
std::string t4_entry(const Trial& trial, const tuning::Sources& new_sources = {});
constexpr std::string_view kT4Closing = "]}\n";

/// Nothing unless it is a file of ours. Of one that a crash cut short, it reads the whole lines.
std::optional<Results> parse_t4(std::string_view text);

}  // namespace cukiln::runner
