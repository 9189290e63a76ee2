// What a search found, and the ways of printing it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/job/job_space.hpp"
#include "runner/report/report.hpp"

namespace cukiln::runner {

/// Those of the T4 format. `constraints` is also for a configuration that can't be launched.
enum class TrialStatus { correct, correctness, compile, runtime, timeout, constraints };
constexpr std::array<const char*, 6> kOutcomeNames{"correct", "correctness", "compile",
                                                   "runtime", "timeout",     "constraints"};

struct Trial {
  Assignments settings;
  TrialStatus outcome = TrialStatus::correct;
  /// Why it failed.
  std::string message{};
  std::vector<double> times_ms{};
  double compile_ms = 0;
  std::string timestamp{};

  /// The median, or infinity if it failed.
  double time_ms() const;
};

/// The `number`-th of `count` parts of a search, from 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  /// What it gets when `total` things are dealt out in turn.
  std::size_t share_of(std::size_t total) const {
    return total / count + (number <= total % count ? 1 : 0);
  }
};

struct TuneReport {
  std::string job;
  std::string device;
  Space space;
  /// The configurations that the job's constraints rule out.
  std::size_t excluded = 0;
  /// Some array is compared, with an `expect` or with the default configuration's.
  bool verified = false;
  /// The winner and the other finalists, then the rest, fastest first, then the failures.
  std::vector<Trial> trials{};
  /// How many of them an earlier search had finished.
  std::size_t resumed = 0;
  /// With the winner's parameters.
  Work work{};
  /// Where the winner went, if it did.
  std::string stored{};
  double seconds = 0;
  Shard shard{};
  /// Set if this is one shard's report, with its trials in no order, and not the whole search's.
  std::optional<std::vector<std::size_t>> missing_shards{};

  /// Null if every configuration failed, or in a shard's report.
  const Trial* best() const;
  std::size_t count(TrialStatus outcome) const;
  /// The first trials. They end where a quick time beats a thorough one, since those don't compare.
  std::span<const Trial> leaders(std::size_t most) const;
  /// As in `Tried all 12 configurations in 1.5 s`.
  std::string extent() const;
};

/// As in `wrong result`.
const char* description_of(TrialStatus outcome);

std::string to_json(const TuneReport& report);
std::string to_text(const TuneReport& report, bool colour);
/// One page that needs no other file.
std::string to_html(const TuneReport& report);

}  // namespace cukiln::runner
