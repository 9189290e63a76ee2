#include "runner/tune/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/report/warning.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/trial_runner.hpp"
#include "runner/tune/winner.hpp"
#include "support/digest.hpp"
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
                        const Winner& place) {
  std::string text = text_of({place}) + task.arch + digests_of_data(job);
  for (const auto& [key, node] : std::get<Node::Object>(document.root.value)) {
    if (key != "tune") text += key + outline_of(node);
  }
  return digest_of(text).hex();
}

// For what all the configurations share. The defaults need not be among them, nor make sense.
Job typical_job(const Task& task, const Document& document) try {
  return job_of(task, document, task.settings);
} catch (const ArgumentError&) {
  if (axis_names(document).empty()) throw;
  constexpr std::size_t kMostTries = 64;
  const Space space = read_space(document, overrides_from(task.settings));
  for (std::size_t n = 0; n < space.allowed.size(); n += space.allowed.size() / kMostTries + 1) {
    try {
      return job_of(task, document, combined(task.settings, space.settings_at(space.allowed[n])));
    } catch (const ArgumentError&) {
      continue;
    }
  }
  throw;
}

void check_search_outputs(const Job& job, const SearchOptions& options) {
  auto in_use = files_in_use(job);
  in_use.push_back(winners_file_of(job.name));
  for (const auto& path : {options.results, options.report}) {
    if (path.empty()) continue;
    check_output(path, in_use);
    in_use.emplace_back(path);
  }
}

std::optional<ResultsFile> open_results(const Job& job, const SearchOptions& options,
                                        Results& results) {
  if (!options.results.empty()) return ResultsFile(options.results, results, false);
  if (!std::filesystem::is_regular_file(job.name)) return std::nullopt;
  try {
    return ResultsFile(job.name + ".unfinished", results, true);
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
  if (!options.results.empty() && !std::filesystem::is_other(options.results))
    return options.results + ".shards";
  if (std::filesystem::is_regular_file(job.name)) return job.name + ".shards";
  throw ArgumentError("shards meet in a folder beside the job or --results, but neither is a file");
}

// `merged` is from an earlier search, which may have had any number of shards.
void search_shard(const Task& task, const Document& document, const SearchOptions& options,
                  const SearchProgress& progress, const std::vector<Trial>& merged,
                  ShardFolder& folder, Results results, TuneReport& report) {
  const Space part = part_of(report.space, report.shard);
  ResultsFile file(folder.take_back(), results, true);
  TrialRunner trials(task, document, part, results, &file, &folder);
  trials.adopt(merged);
  report.resumed = trials.tried();
  trials.search(report.shard.share_of(options.budget), options.seed, progress);
  trials.list(report);
}

// Failing here would lose the report of a long search.
std::string keep_winner(const Job& job, const Winner& winner, bool is_partial) try {
  const auto file = winners_file_of(job.name);
  if (!std::filesystem::is_regular_file(job.name)) throw ArgumentError("the job is not a file");
  if (!winner.is_current(file)) throw ArgumentError("the source changed during the search");
  if (store_winner(job.name, winner, is_partial)) return file;
  warn(formatted("{} keeps its earlier winner, which is faster", file.string()));
  return {};
} catch (const std::exception& error) {
  warn(formatted("the winner is not stored: {}", error.what()));
  return {};
}

void save_winner(const Task& task, const Document& document, const Job& job, Winner winner,
                 TuneReport& report) {
  const Trial* best = report.best();
  const Assignments settings = combined(task.settings, best->settings);
  const Job won = job_of(task, document, settings);
  const Params params = resolve_params(document, overrides_from(settings));
  winner.time_ms = best->time_ms();
  winner.sources.merge(sources_of(won));
  for (const auto& one : best->settings) winner.best[one.name] = value_of(one.name, params);
  const bool is_pinned =
      std::any_of(task.settings.begin(), task.settings.end(),
                  [&](const Assignment& one) { return winner.best.contains(one.name); });
  report.work = won.work;
  report.stored = keep_winner(
      job, winner, is_pinned || report.trials.size() + report.excluded < report.space.size);
}

}  // namespace

TuneReport tune(const Task& task, const SearchOptions& options, const SearchProgress& progress) {
  const auto start = std::chrono::steady_clock::now();
  const Document document = parse_document(task.job);
  const Job job = typical_job(task, document);
  Space space = read_space(document, overrides_from(task.settings));
  const std::size_t excluded = space.size - space.allowed.size();
  check_search_outputs(job, options);

  Winner winner{.gpu = gpu_name(),
                .sources = sources_of(job),
                .problem = problem_of(document, task.settings)};
  Results results{winner.gpu, identity_of(document, task, job, winner)};
  TuneReport report{job.name, winner.gpu, std::move(space), excluded};
  report.verified = std::any_of(job.arrays.begin(), job.arrays.end(),
                                [](const auto& array) { return array.expect.has_value(); });
  report.shard = options.shard.value_or(Shard());

  std::optional<ShardFolder> shards;
  ShardFolder::Gathered gathered;
  if (report.shard.count > 1) {
    // Nobody waits for a shard with nothing to try, so it must leave nothing behind.
    const bool is_empty =
        report.shard.share_of(std::min(options.budget, report.space.allowed.size())) == 0;
    if (!is_empty) {
      const auto merged = trials_in(options.results, results.identity);
      shards.emplace(shard_folder_of(job, options), report.shard, results);
      search_shard(task, document, options, progress, merged, *shards, results, report);
      gathered = shards->hand_in(report.space, options.budget);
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
  TrialRunner trials(task, document, report.space, results, file ? &*file : nullptr);
  if (shards) {
    trials.adopt(gathered.trials);
  } else {
    report.resumed = trials.tried();
    if (file) warn_of_earlier_failures(results, *file);
    trials.search(options.budget, options.seed, progress);
  }
  trials.rank(report);
  report.seconds = seconds_since(start);

  if (report.best() != nullptr) save_winner(task, document, job, std::move(winner), report);
  if (file) file->finish(results);
  if (!options.report.empty()) write_output(options.report, to_html(report));
  if (shards) shards->clean_up();
  return report;
}

}  // namespace cukiln::runner
