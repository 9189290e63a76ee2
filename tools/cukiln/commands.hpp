// Each command prints its report and returns its exit status, or throws.
#pragma once

#include <string>
#include <vector>

#include "runner/run/task.hpp"
#include "runner/tune/tuner.hpp"

namespace cukiln::cli {

class Console;

using runner::Exit;

struct CompileOptions {
  std::string file;
  std::vector<std::string> kernels;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  std::vector<std::string> options;
  std::vector<std::string> link;
  std::string arch;
  std::string ptx;
  std::string cubin;
  bool show_set_aside = false;
  double timeout_seconds = 300;
};

struct JobOptions {
  /// Empty for `serve`.
  std::string job;
  /// Each is `NAME=VALUE`.
  std::vector<std::string> settings;
  bool dry_run = false;
  bool bench = false;
  /// Has the options that go to the executor as they are.
  runner::Task task;
};

struct PackOptions {
  std::vector<std::string> jobs;
  std::vector<std::string> records;
  std::vector<std::string> archs;
  std::string output;
  double timeout_seconds = 300;
};

Exit compile_command(const CompileOptions& options, Console& console);
/// Also `bench`.
Exit run_command(const JobOptions& options, Console& console);
Exit serve_command(const JobOptions& options);
Exit tune_command(const JobOptions& options, runner::SearchOptions search, Console& console);
Exit pack_command(const PackOptions& options, Console& console);
Exit doctor_command(Console& console);
Exit cache_stats_command(Console& console);
Exit cache_verify_command(Console& console);
Exit cache_clear_command(Console& console);

}  // namespace cukiln::cli
