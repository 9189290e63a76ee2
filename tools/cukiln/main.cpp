#include <CLI/CLI.hpp>
#include <algorithm>
#include <cukiln/error.hpp>
#include <filesystem>
#include <string_view>

#include "commands.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "runner/run/executor.hpp"
#include "support/text.hpp"

namespace cukiln::cli {
namespace {

constexpr const char* kCommands =
    "compile, run, bench, tune, serve, pack, doctor or cache; see --help";
constexpr const char* kArchHelp = "As in sm_90 or compute_90. The default is the GPU's, or sm_90";
constexpr const char* kDryRunHelp = "Make every check that needs no GPU, and stop";

// One value each time, so that the file may follow it.
void add_repeated(CLI::App& command, const char* names, std::vector<std::string>& values,
                  const char* type, const char* help) {
  command.add_option(names, values, help)->type_name(type)->allow_extra_args(false);
}

void add_seconds(CLI::App& command, const char* name, double& seconds, const char* help) {
  const auto check = [](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value > 0 && value <= 1e9 ? "" : "takes seconds, above 0 and up to 1e9, not " + text;
  };
  command.add_option(name, seconds, help)
      ->type_name("SECONDS")
      ->capture_default_str()
      ->check(check);
}

std::string no_source(const std::string& file) {
  const bool is_source = file.ends_with(".cu") || file.ends_with(".cuh") || file.ends_with(".ptx");
  return is_source ? file + " is a source; give a JSON job that names it, or use compile" : "";
}

CLI::App& add_command(CLI::App& parent, const char* name, const char* help) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.add_flag("--json")->description("Print one JSON object");
  return command;
}

CLI::App& add_compile(CLI::App& app, CompileOptions& options) {
  CLI::App& command =
      add_command(app, "compile", "Compile CUDA C++ or PTX, and describe its kernels");
  const auto no_job = [](const std::string& file) {
    return file.ends_with(".json") ? file + " is a job, which run --dry-run compiles" : "";
  };
  command.add_option("FILE", options.file, "The source")->required()->type_name("")->check(no_job);
  add_repeated(command, "-k,--kernel", options.kernels, "NAME",
               "As in 'fill<int, 7>'. The default is every non-template kernel");
  add_repeated(command, "-I", options.include_dirs, "DIR", "A folder of headers");
  add_repeated(command, "-D", options.defines, "NAME[=VALUE]", "A macro");
  add_repeated(command, "--option", options.options, "OPTION", "An option for the compiler");
  add_repeated(command, "--link", options.link, "FILE", "A source or a binary to link with");
  command.add_option("--arch", options.arch, kArchHelp)->type_name("ARCH");
  command.add_option("--ptx", options.ptx, "Write the PTX of one module with all the kernels")
      ->type_name("FILE");
  command.add_option("--cubin", options.cubin, "Write its cubin")->type_name("FILE");
  command.add_flag("--show-set-aside", options.show_set_aside,
                   "List the host code that was left out");
  add_seconds(command, "--compile-timeout", options.timeout_seconds, "The limit for a compile");
  return command;
}

void add_task_options(CLI::App& command, runner::Task& task) {
  command.add_option("--arch", task.arch, kArchHelp)->type_name("ARCH");
  add_seconds(command, "--timeout", task.timeout_seconds, "The limit for a launch");
  add_seconds(command, "--compile-timeout", task.compile_timeout_seconds,
              "The limit for a compile");
}

CLI::App& add_job_command(CLI::App& app, const char* name, const char* help, JobOptions& options) {
  CLI::App& command = add_command(app, name, help);
  command.add_option("JOB", options.job, "The job's JSON file")
      ->required()
      ->type_name("")
      ->check(no_source);
  add_repeated(command, "--set", options.settings, "NAME=VALUE", "Change one of the job's params");
  add_task_options(command, options.task);
  return command;
}

CLI::App& add_run(CLI::App& app, JobOptions& options) {
  CLI::App& command = add_job_command(app, "run", "Run a job, and verify its results", options);
  command.add_flag("--dry-run", options.dry_run, kDryRunHelp);
  command.add_flag("--check", options.task.check, "Find the lines that misuse global memory");
  return command;
}

CLI::App& add_serve(CLI::App& app, JobOptions& options) {
  CLI::App& command = add_command(app, "serve", "Answer jobs on standard input, a JSON line each");
  command.add_flag("--bench", options.bench, "Time each job too")
      ->excludes(command.add_flag("--dry-run", options.dry_run, kDryRunHelp));
  add_task_options(command, options.task);
  return command;
}

void add_count(CLI::App& command, const char* name, std::uint64_t& count, std::uint64_t least,
               const char* help) {
  const auto set = [name, least, &count](const std::string& text) {
    const auto number = parse_unsigned(text);
    if (!number || *number < least) {
      throw ArgumentError(
          formatted("{} takes a whole number from {}, not '{}'", name, least, text));
    }
    count = *number;
  };
  command.add_option_function<std::string>(name, set, help)
      ->type_name("N")
      ->default_str(std::to_string(count));
}

CLI::App& add_tune(CLI::App& app, JobOptions& options, runner::SearchOptions& search) {
  CLI::App& command =
      add_job_command(app, "tune", "Search a job's space for its fastest configuration", options);
  add_count(command, "--budget", search.budget, 1, "The most configurations to try");
  add_count(command, "--seed", search.seed, 0, "Of the search, where the space exceeds the budget");
  const auto set_shard = [&search](const std::string& text) {
    const auto parts = split(text, '/');
    const auto part = [&](std::size_t n) {
      return parts.size() == 2 ? parse_unsigned(parts[n]).value_or(0) : 0;
    };
    search.shard = {part(0), part(1)};
    if (part(0) >= 1 && part(0) <= part(1) && part(1) <= 1'000'000) return;
    throw ArgumentError(formatted("--shard takes I/N, with I from 1 to N, not '{}'", text));
  };
  command
      .add_option_function<std::string>(
          "--shard", set_shard,
          "Take the I-th of N parts of the search. The default is the rank under srun or mpirun")
      ->type_name("I/N");
  command.add_option("--results", search.results, "Save every result as T4, or resume from it")
      ->type_name("FILE");
  command.add_option("--report", search.report, "Write an HTML page")->type_name("FILE");
  return command;
}

CLI::App& add_pack(CLI::App& app, PackOptions& options) {
  CLI::App& command = add_command(app, "pack", "Compile jobs and recorded runs into one file");
  command.add_option("JOB", options.jobs, "Packed as it is, and with each stored winner")
      ->type_name("")
      ->check(no_source);
  add_repeated(command, "--record", options.records, "FILE", "What CUKILN_RECORD named");
  add_repeated(command, "--arch", options.archs, "ARCH", "As in sm_90. Give one for each GPU");
  command.add_option("-o,--output", options.output, "The pack")->required()->type_name("FILE");
  add_seconds(command, "--compile-timeout", options.timeout_seconds, "The limit for a compile");
  // In `--arch sm_80 sm_90 job.json`, only its spelling tells an architecture from a job.
  command.get_option("--arch")->delimiter(',');
  command.callback([&options] {
    std::erase_if(options.jobs, [&](const std::string& word) {
      const bool is_arch = (word.starts_with("sm_") || word.starts_with("compute_")) &&
                           !std::filesystem::exists(word) && !contains(word, ".");
      if (is_arch) options.archs.push_back(word);
      return is_arch;
    });
  });
  return command;
}

Exit dispatch(int argc, char** argv, Console& console) {
  CLI::App app("Compiles, runs and verifies CUDA kernels.", "cukiln");
  app.set_version_flag("--version", "cukiln " CUKILN_VERSION);
  app.add_flag("--json")->description("Print one JSON object");
  app.require_subcommand(0, 1);

  CompileOptions compile_options;
  PackOptions pack_options;
  JobOptions job_options;
  runner::SearchOptions search_options;
  const CLI::App& compile = add_compile(app, compile_options);
  const CLI::App& run = add_run(app, job_options);
  const CLI::App& bench = add_job_command(app, "bench", "Verify a job, and time it", job_options);
  const CLI::App& tune = add_tune(app, job_options, search_options);
  const CLI::App& serve = add_serve(app, job_options);
  const CLI::App& pack = add_pack(app, pack_options);
  const CLI::App& doctor = add_command(app, "doctor", "Show what was found, and what is missing");
  CLI::App& cache = add_command(app, "cache", "Look after the disk cache");
  cache.require_subcommand(0, 1);
  const CLI::App& stats = add_command(cache, "stats", "Show where it is and how full it is");
  const CLI::App& verify =
      add_command(cache, "verify", "Check every entry, and remove the damaged");
  const CLI::App& clear = add_command(cache, "clear", "Remove the compiled entries");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::done;
  } catch (const CLI::Error& error) {
    if (app.get_subcommands().empty() && !app.remaining().empty()) {
      throw ArgumentError(formatted("'{}' is no command; give {}", app.remaining()[0], kCommands));
    }
    throw ArgumentError(std::string(error.what()) + "; see --help");
  }
  if (compile) return compile_command(compile_options, console);
  if (bench) job_options.bench = true;
  if (run || bench) return run_command(job_options, console);
  if (tune) return tune_command(job_options, search_options, console);
  if (serve) return serve_command(job_options);
  if (pack) return pack_command(pack_options, console);
  if (doctor) return doctor_command(console);
  if (stats) return cache_stats_command(console);
  if (verify) return cache_verify_command(console);
  if (clear) return cache_clear_command(console);
  throw ArgumentError(cache ? "cache needs a command: stats, verify or clear"
                            : formatted("a command is needed: {}", kCommands));
}

Exit exit_status(int argc, char** argv) {
  if (argc == 2 && argv[1] == runner::kExecutorArgument) {
    runner::answer_tasks(channel_to_parent(remove_unfinished_files));
    return Exit::done;
  }
  // Looked for here, so that an error in the other arguments is in JSON too.
  Console console(std::find(argv, argv + argc, std::string_view("--json")) != argv + argc);
  try {
    return dispatch(argc, argv, console);
  } catch (const std::exception& error) {
    return console.fail(runner::status_of(error), error.what());
  }
}

}  // namespace
}  // namespace cukiln::cli

int main(int argc, char** argv) {
  cukiln::cli::clean_up_on_interrupt();
  return static_cast<int>(cukiln::cli::exit_status(argc, argv));
}
