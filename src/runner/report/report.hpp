// What the commands found, as plain values, and the two ways of printing them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cukiln/kernel.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runner/check/report.hpp"
#include "runner/job/job.hpp"
#include "tuning/samples.hpp"

namespace cukiln::runner {

using tuning::summarize;
using tuning::Times;

struct Target {
  std::string arch;
  /// Neither the user nor a GPU chose it.
  bool assumed = false;
};

struct KernelReport {
  /// Without the PTX.
  KernelInfo info;
  /// The threads of the block that `occupancy` is for.
  std::int64_t block = 0;
  /// Nothing for a `compute_XX` target.
  std::optional<Occupancy> occupancy;
};

struct CompileReport {
  Target target;
  std::vector<KernelReport> kernels;
  std::vector<std::string> templates;
  /// The host code that was left out, if the user asked.
  std::optional<std::vector<std::string>> set_aside{};
};

struct Mismatch {
  std::int64_t index = 0;
  Element got;
  Element expected;
  bool unwritten = false;
};

struct ArrayReport {
  std::string name;
  bool is_global = false;
  Scalar dtype = Scalar::other;
  Shape shape{};
  bool compared = false;
  std::uint64_t mismatches = 0;
  std::uint64_t unwritten = 0;
  std::vector<Mismatch> first_mismatches{};
  /// The index of the nearest element that was written in each guard zone that was touched.
  std::vector<std::int64_t> overruns{};
  std::string saved{};
  /// If it is set, the mismatches are those of the sums.
  std::optional<Sum> sum{};

  bool failed() const { return mismatches > 0 || !overruns.empty(); }
};

/// Times are in milliseconds.
struct TimingReport {
  Times flushed;
  Times warm;
  Work work;
  /// Measured if the work has bytes.
  double copy_gb_per_s = 0;
};

/// An amount of work as billions a second.
inline double billions_per_second(double amount, double milliseconds) {
  return amount * 1e-6 / milliseconds;
}

struct RunReport {
  Target target;
  /// Nothing for a dry run.
  std::optional<std::string> device;
  std::vector<KernelReport> kernels;
  std::vector<ArrayReport> arrays;
  /// The stored winner's parameters, if they were used.
  Assignments tuned{};
  std::optional<TimingReport> timing{};
  std::optional<CheckReport> check{};

  bool failed() const {
    if (check && !check->findings.empty()) return true;
    return std::any_of(arrays.begin(), arrays.end(), [](const auto& one) { return one.failed(); });
  }
};

struct Fact {
  /// Its key in JSON. For people, its underscores are spaces, and a last word `bytes` is a unit.
  std::string key;
  /// Null for what is missing.
  std::variant<std::nullptr_t, std::uint64_t, std::string, std::vector<std::string>> value;
};

/// A flat report, as that of `doctor`.
struct Facts {
  std::vector<Fact> facts;
  bool failed = false;
};

/// Each is one object on one line. Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const CompileReport& report);
std::string to_json(const RunReport& report);
std::string to_json(const Facts& report);
/// With whatever was found before the error.
std::string error_json(const std::string& message, const Facts& found = {});

std::string to_text(const CompileReport& report, bool colour);
std::string to_text(const RunReport& report, bool colour);
std::string to_text(const Facts& report, bool colour);

/// As in `3 of 32 wrong`.
std::string summary_of(const ArrayReport& array);
/// In a unit that suits it, as in `12.3 us`.
std::string readable_time(double milliseconds);
/// Empty if the job does not state its work.
std::string readable_rates(const Work& work, double milliseconds);

/// The words that both forms use.
const char* name_of(Origin origin);
const char* name_of(Occupancy::Limit limit);

}  // namespace cukiln::runner
