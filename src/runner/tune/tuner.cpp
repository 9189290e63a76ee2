#include "runner/tune/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/report/warning.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/trial_runner.hpp"
#include "runner/tune/verification.hpp"
#include "runner/tune/winner.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

// A result that was wrong may be right once a file of inputs or expected values is mended.
std::string digests_of_data(const Job& job) {
  std::string digests;
  for (const ArrayFile* file : data_files(job)) {
    read_elements(*file, [&](std::string_view chunk) { digests += digest_of(chunk).hex(); });
  }
  return digests;
}

// The job's `tune` is left out, so a search resumes after its space has grown.
std::string identity_of(const Document& document, const Task& task, const Job& job,
                        const tuning::SearchOutcome& search) {
  std::string text = encode(search.gpu, task.arch, digests_of_data(job));
  for (const auto& [name, value] : search.problem) text += encode(name, value);
  for (const auto& [key, node] : std::get<Node::Object>(document.root.value)) {
    if (key != "tune") text += key + outline_of(node);
  }
  if (task.comparison) {
    // An axis that `params` lacks has its default in `tune`.
    const Params defaults = resolve_params(document, task.comparison->settings);
    for (const auto& param : defaults) text += encode(tuning::value_of(param.first, defaults));
    text += encode(task.comparison->may_differ);
  }
  return digest_of(text).hex();
}

// A job to read what all the configurations share from. The defaults need not make a valid one.
Job typical_job(const Task& task, const Document& document) try {
  return job_of(task, document, task.settings);
} catch (const ArgumentError&) {
  if (axis_names(document).empty()) throw;
  constexpr std::size_t kMostTries = 64;
  const Space space = read_space(document, task.settings);
  for (std::size_t n = 0; n < space.allowed.size(); n += space.allowed.size() / kMostTries + 1) {
    try {
      return job_of(task, document, combined(task.settings, space.settings_at(space.allowed[n])));
    } catch (const ArgumentError&) {
      continue;
    }
  }
  throw;
}

Paths in_use_by(const Task& task, Paths files) {
  files.insert(files.end(), task.in_use.begin(), task.in_use.end());
  return files;
}

std::string scratch_file_of(const Job& job) { return job.name + ".unfinished"; }

// What the search writes besides the winners. Whether one is a header shows only as it compiles.
Paths checked_outputs(const Task& task, const Job& job, const SearchOptions& options) {
  Paths outputs{options.results, options.report};
  std::erase(outputs, "");
  Paths in_use = in_use_by(task, files_in_use(job));
  check_outputs(outputs, in_use);
  if (options.results.empty() && std::filesystem::is_regular_file(job.name)) {
    in_use.insert(in_use.end(), outputs.begin(), outputs.end());
    check_not_in_use(outputs.emplace_back(scratch_file_of(job)), in_use);
  }
  return outputs;
}

std::optional<ResultsFile> open_results(const Job& job, const SearchOptions& options,
                                        Results& results) {
  if (!options.results.empty()) {
    ResultsFile file(options.results, results, false);
    if (!file.aside().empty()) check_outputs({options.report}, {file.aside()});
    return file;
  }
  if (!std::filesystem::is_regular_file(job.name)) return std::nullopt;
  try {
    return ResultsFile(scratch_file_of(job), results, true);
  } catch (const std::exception& error) {
    warn(formatted("without --results, this search can't resume: {}", error.what()));
    return std::nullopt;
  }
}

// The cause may have been a short --timeout, or another program on the GPU.
void warn_of_earlier_failures(const Results& results, const ResultsFile& file) {
  const auto count = std::ranges::count_if(results.trials, [](const Trial& trial) {
    return trial.outcome == TrialStatus::runtime || trial.outcome == TrialStatus::timeout;
  });
  if (count == 0) return;
  warn(formatted("{} faulted or timed out earlier, and won't be tried again unless {} is removed",
                 counted(count, "configuration"), file.path().string()));
}

std::filesystem::path shard_folder_of(const Job& job, const SearchOptions& options) {
  if (!options.results.empty() && !is_stream(options.results)) return options.results + ".shards";
  if (std::filesystem::is_regular_file(job.name)) return job.name + ".shards";
  throw ArgumentError("shards meet in a folder beside the job or --results, but neither is a file");
}

// Searches this shard's part, and hands it in.
ShardFolder::Gathered search_shard(const Task& task, const Document& document,
                                   const SearchOptions& options, const SearchProgress& progress,
                                   const Paths& outputs, const std::optional<Results>& merged,
                                   ShardFolder& folder, Results results, TuneReport& report) {
  {
    const Space part = part_of(report.space, report.shard);
    ResultsFile file(folder.reopen(), results, true);
    TrialRunner trials(task, document, part, results, outputs, &file, &folder);
    if (merged) trials.adopt(*merged);
    report.resumed = trials.tried();
    trials.search(report.shard.share_of(options.budget), options.seed, progress);
    trials.list(report);
  }
  return folder.hand_in(report.space, options.budget);
}

// An axis may be set to an expression, and a winner holds the value.
Winner::Texts values_of(const Trial& trial, const Task& task, const Document& document) {
  const Params params = resolve_params(document, combined(task.settings, trial.settings));
  Winner::Texts values;
  for (const auto& one : trial.settings) values[one.name] = tuning::value_of(one.name, params);
  return values;
}

void complete_outcome(const Task& task, const Document& document, const TuneReport& report,
                      const Results& results, tuning::SearchOutcome& outcome) {
  const bool is_pinned = std::ranges::any_of(report.space.axes, [&](const Axis& axis) {
    return find_value(task.settings, axis.name) != nullptr;
  });
  outcome.is_partial = is_pinned || report.trials.size() + report.excluded < report.space.size;
  for (const Trial& trial : report.trials) {
    try {
      if (trial.outcome != TrialStatus::correct)
        outcome.rejected.insert(values_of(trial, task, document));
    } catch (const ArgumentError&) {
      continue;  // what has no values can't be a stored winner
    }
  }
  if (const Trial* best = report.best()) {
    outcome.winner = {outcome.gpu, best->time_ms(), results.sources, outcome.problem,
                      values_of(*best, task, document)};
  }
}

// Returns the winners' file if the winner went there. An error is only a warning, since failing
// would lose the report of a long search.
std::optional<std::string> update_stored_winner(const Task& task, const Document& document,
                                                const Job& job,
                                                const tuning::SearchOutcome& outcome) try {
  const std::string file = tuning::winners_file_of(job.name);
  if (!outcome.winner && !std::filesystem::exists(file)) return std::nullopt;
  if (!std::filesystem::is_regular_file(job.name)) throw ArgumentError("the job is not a file");
  if (outcome.winner) {
    const auto changed = tuning::changed_source(outcome.winner->sources, document.folder);
    if (changed) throw ArgumentError(*changed + " changed during the search");
  }
  check_outputs({file}, in_use_by(task, files_read(job)));
  const tuning::WinnerChange change = store_outcome(document, task.job.json, outcome);
  if (change == tuning::WinnerChange::stored) return file;
  if (change == tuning::WinnerChange::kept_earlier) {
    warn(formatted("{} keeps its earlier winner, which is faster", file));
  } else if (change == tuning::WinnerChange::removed) {
    warn(formatted("the earlier winner is removed from {}, since nothing was correct", file));
  }
  return std::nullopt;
} catch (const std::exception& error) {
  warn(formatted("{}: {}",
                 outcome.winner ? "the winner is not stored" : "the earlier winner is not removed",
                 error.what()));
  return std::nullopt;
}

}  // namespace

TuneReport tune(const Task& given, const SearchOptions& options, const SearchProgress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Document document = parse_document(given.job);
  const Job job = typical_job(given, document);
  Space space = read_space(document, given.settings);
  Task task = given;
  task.comparison = comparison_for(given, document, job);
  const std::size_t excluded = space.size - space.allowed.size();
  const Paths outputs = checked_outputs(task, job, options);

  tuning::SearchOutcome outcome{gpu_name(), problem_of(document, task.settings)};
  Results results{.device = outcome.gpu,
                  .identity = identity_of(document, task, job, outcome),
                  .folder = document.folder};
  TuneReport report{job.name, outcome.gpu, std::move(space), excluded};
  report.verified = verifies_anything(task, job);
  report.shard = options.shard.value_or(Shard());

  std::optional<ShardFolder> shards;
  ShardFolder::Gathered gathered;
  if (report.shard.count > 1) {
    // Nobody waits for a shard with nothing to try, so it must leave nothing behind.
    const bool is_empty =
        report.shard.share_of(std::min(options.budget, report.space.allowed.size())) == 0;
    if (!is_empty) {
      // An earlier search, with any number of shards, may have merged into the results file.
      const auto merged = resumable_results(options.results, results);
      shards.emplace(shard_folder_of(job, options), report.shard, results);
      gathered = search_shard(task, document, options, progress, outputs, merged, *shards, results,
                              report);
    }
    if (is_empty || !gathered.missing.empty()) {
      report.missing_shards = gathered.missing;
      report.seconds = seconds_since(start);
      return report;
    }
    report.trials.clear();
  }

  auto file =
      shards && options.results.empty() ? std::nullopt : open_results(job, options, results);
  TrialRunner trials(task, document, report.space, results, outputs, file ? &*file : nullptr);
  if (shards) {
    for (const Results& part : gathered.parts) trials.adopt(part);
  } else {
    report.resumed = trials.tried();
    if (file) warn_of_earlier_failures(results, *file);
    trials.search(options.budget, options.seed, progress);
  }
  trials.rank(report);
  report.seconds = seconds_since(start);

  if (const Trial* best = report.best()) {
    report.work = job_of(task, document, combined(task.settings, best->settings)).work;
  }
  complete_outcome(task, document, report, results, outcome);
  report.stored = update_stored_winner(task, document, job, outcome).value_or("");
  if (file) file->finish(results);
  if (!options.report.empty()) write_output(options.report, to_html(report));
  if (shards) shards->clean_up();
  return report;
}

}  // namespace cukiln::runner
