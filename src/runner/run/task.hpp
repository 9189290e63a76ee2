// What the executor is asked, and what it answers.
#pragma once

#include <cstdint>
#include <cukiln/info.hpp>
#include <exception>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runner/job/document.hpp"
#include "runner/job/params.hpp"

namespace cukiln::runner {

/// The exit statuses of the command line.
enum class Exit { done, wrong_result, bad_input, compile_error, unavailable, launch_failed };

Exit status_of(const std::exception& error);

/// How a search verifies a job that has no `expect`.
struct DefaultComparison {
  /// They give the default configuration, whose outputs the others must have.
  Assignments settings;
  /// The names of the arrays that are exempt.
  std::vector<std::string> may_differ;

  static auto fields(auto& self) { return std::tie(self.settings, self.may_differ); }
};

struct Task {
  /// A `trial` is a quick timing for a search, and a `final_trial` a thorough one.
  enum class Kind : std::uint8_t { dry_run, run, bench, trial, final_trial };
  enum class Format : std::uint8_t { text, coloured_text, json };

  Kind kind = Kind::run;
  JobText job;
  Assignments settings;
  /// The job is a file, whose stored winner may give more settings.
  bool use_winner = false;
  /// For a run or a dry run: instrument the kernels.
  bool check = false;
  /// Wins over the job's.
  std::string arch;
  double timeout_seconds = 60;
  double compile_timeout_seconds = 300;
  Format format = Format::text;
  /// A trial ends early once it is clearly slower than this. 0 for no such time.
  double rival_ms = 0;
  /// Files and folders, besides the job's, that a `save` may not replace.
  std::vector<std::string> in_use;
  std::optional<DefaultComparison> comparison{};

  static auto fields(auto& self) {
    return std::tie(self.kind, self.job, self.settings, self.use_winner, self.check, self.arch,
                    self.timeout_seconds, self.compile_timeout_seconds, self.format, self.rival_ms,
                    self.in_use, self.comparison);
  }
};

struct SentInput : InputFile {
  static auto fields(auto& self) { return std::tie(self.path, self.digest); }
};

struct Answer {
  Exit status = Exit::done;
  /// The report in the task's format or, with `is_error`, the message.
  std::string text{};
  bool timed_out = false;
  /// A trial's samples.
  std::vector<double> times_ms{};
  /// What a trial's code was compiled from.
  std::vector<SentInput> inputs{};
  /// The process ended with no answer, as when something killed it. It is not sent.
  bool was_lost = false;

  bool is_error() const { return status != Exit::done && status != Exit::wrong_result; }

  static auto fields(auto& self) {
    return std::tie(self.status, self.text, self.timed_out, self.times_ms, self.inputs);
  }
};

}  // namespace cukiln::runner
