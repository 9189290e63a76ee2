// The commands that hand jobs to the executor.
#include <cstdio>
#include <cukiln/error.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "in_use.hpp"
#include "progress_bar.hpp"
#include "rank.hpp"
#include "runner/job/words.hpp"
#include "runner/run/executor.hpp"
#include "support/text.hpp"

namespace cukiln::cli {
namespace {

using runner::Task;

runner::Assignments parse_settings(const std::vector<std::string>& words) {
  runner::Assignments settings;
  for (const std::string_view word : words) {
    const auto equals = word.find('=');
    const auto value = equals == std::string_view::npos ? "" : trimmed(word.substr(equals + 1));
    if (value.empty())
      throw ArgumentError("--set takes NAME=VALUE, not " + runner::in_quotes(word));
    settings.push_back({std::string(trimmed(word.substr(0, equals))), std::string(value)});
  }
  return settings;
}

Task task_for(const JobOptions& options, const Console& console) {
  Task task = options.task;
  task.kind = options.dry_run ? Task::Kind::dry_run
              : options.bench ? Task::Kind::bench
                              : Task::Kind::run;
  task.format = console.format();
  for (const auto& path : environment_in_use()) task.in_use.push_back(path);
  return task;
}

// By its real name, since /dev/stdin means another file to the executor.
void protect_input(const std::filesystem::path& input, Task& task) {
  if (std::error_code missing; is_regular_file(input, missing)) {
    task.in_use.push_back(weakly_canonical(input, missing));
  }
}

Task task_for_file(const JobOptions& options, const Console& console) {
  Task task = task_for(options, console);
  task.job = runner::read_job_text(options.job);
  task.settings = parse_settings(options.settings);
  task.use_winner = true;
  protect_input(options.job, task);
  return task;
}

Exit print_answer(const runner::Answer& answer, const Console& console) {
  if (answer.is_error()) return console.fail(answer.status, answer.text);
  console.write(answer.text);
  return answer.status;
}

// Past the limit of a job it keeps one byte, so that the line is refused.
bool read_line(std::string& line) {
  line.clear();
  for (int c = ::getchar_unlocked(); c != EOF; c = ::getchar_unlocked()) {
    if (c == '\n') return true;
    if (line.size() <= kMaxTextBytes) line += static_cast<char>(c);
  }
  return !line.empty();
}

}  // namespace

Exit run_command(const JobOptions& options, Console& console) {
  runner::Executor executor;
  return print_answer(executor.perform(task_for_file(options, console)), console);
}

Exit serve_command(const JobOptions& options) {
  const Console console(/*json=*/true);
  Task task = task_for(options, console);
  protect_input("/dev/stdin", task);
  runner::Executor executor;
  std::string line;
  for (std::size_t number = 1; read_line(line); ++number) {
    runner::Answer answer;
    try {
      task.job.name = formatted("line {}", number);
      task.job.json = checked_text(std::move(line), task.job.name);
      if (trimmed(task.job.json).empty()) continue;
      answer = executor.perform(task);
    } catch (const std::exception& error) {
      answer = {runner::status_of(error), error.what()};
    }
    console.write(answer.is_error() ? runner::error_json(std::string(trimmed(answer.text)))
                                    : answer.text);
  }
  return Exit::done;
}

Exit tune_command(const JobOptions& options, runner::SearchOptions search, Console& console) {
  if (const auto rank = rank_from_launcher()) {
    if (!search.shard) search.shard = rank->shard;
    keep_one_gpu(rank->local);
  }
  const runner::TuneReport report = [&] {
    ProgressBar bar("configurations");
    const runner::Shard shard = search.shard.value_or(runner::Shard());
    ProgressLog log(shard.count == 1
                        ? "configurations"
                        : formatted("configurations of shard {}/{}", shard.number, shard.count));
    const auto show = [&](std::size_t done, std::size_t total, const runner::Trial* best) {
      const std::string note =
          best == nullptr ? ""
                          : formatted("; best {}: {}", runner::readable_time(best->time_ms()),
                                      spelled(best->settings));
      bar.show(done, total, note);
      log.show(done, total, note);
    };
    return runner::tune(task_for_file(options, console), search, show);
  }();
  using runner::TrialStatus;
  // A launcher ends every rank once one fails, so a shard fails only if the whole search does.
  const bool is_fine = report.best() != nullptr || report.missing_shards;
  if (is_fine || report.count(TrialStatus::correctness) > 0) {
    console.print(report);
    return is_fine ? Exit::done : Exit::wrong_result;
  }
  if (report.trials.empty()) return console.fail(Exit::compile_error, "every compile was killed");
  const runner::Trial& first = report.trials.at(0);
  return console.fail(first.outcome == TrialStatus::compile       ? Exit::compile_error
                      : first.outcome == TrialStatus::constraints ? Exit::bad_input
                                                                  : Exit::launch_failed,
                      formatted("no configuration ran to its end. With {}: {}",
                                spelled(first.settings), first.message));
}

}  // namespace cukiln::cli
