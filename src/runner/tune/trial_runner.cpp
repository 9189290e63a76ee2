#include "runner/tune/trial_runner.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <ctime>
#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/report/warning.hpp"
#include "runner/tune/pending_trials.hpp"
#include "support/text.hpp"
#include "tuning/finalists.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kLongestMessage = 2000;
constexpr int kMostCompiles = 2;

// NVRTC turns a SIGTERM or a SIGINT into a crash, so only a crash that repeats is the code's fault.
bool says_compiler_died(std::string_view message) {
  return contains(message, "the compiler crashed (");
}

// No code causes this signal, so it comes from a person, a scheduler or a lack of memory.
bool says_compiler_was_killed(std::string_view message) {
  return contains(message, formatted("the compiler crashed ({})", ::strsignal(SIGKILL)));
}

std::string timestamp_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%F %T+00:00", ::gmtime_r(&now, &parts));
  return text.data();
}

void take_answer(Trial& trial, const Answer& answer) {
  if (answer.status == Exit::unavailable) throw UnavailableError(answer.text);
  trial.outcome = answer.status == Exit::done            ? TrialStatus::correct
                  : answer.status == Exit::wrong_result  ? TrialStatus::correctness
                  : answer.status == Exit::compile_error ? TrialStatus::compile
                  : answer.status == Exit::bad_input     ? TrialStatus::constraints
                  : answer.timed_out                     ? TrialStatus::timeout
                                                         : TrialStatus::runtime;
  const auto message = trimmed(answer.text);
  trial.message = message.substr(0, character_start(message, kLongestMessage));
  trial.times_ms = answer.times_ms;
  trial.timestamp = timestamp_now();
}

}  // namespace

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

TrialRunner::TrialRunner(const Task& task, const Document& document, const Space& space,
                         Results& results, Paths outputs, ResultsFile* file, ShardFolder* shards)
    : task_(task),
      document_(document),
      space_(space),
      results_(results),
      outputs_(std::move(outputs)),
      file_(file),
      shards_(shards) {
  note_sources(std::exchange(results_.sources, {}));
  for (std::size_t n = 0; n < results_.trials.size(); ++n) note_trial(n);
}

void TrialRunner::adopt(const Results& other) {
  note_sources(other.sources);
  for (const Trial& trial : other.trials) {
    if (untried_point(trial)) record(trial);
  }
}

void TrialRunner::search(std::size_t budget, std::uint64_t seed, const SearchProgress& progress) {
  while (true) {
    const auto batch = next_batch(space_, tried_, budget, seed);
    if (batch.empty()) break;
    run_batch({batch.begin(), batch.end()},
              [&] { progress(tried_.size(), std::min(budget, space_.allowed.size()), leader()); });
  }
  if (shards_ == nullptr) return;
  const auto turn = shards_->wait_for_gpu();  // ending a context is work for the GPU too
  executor_.reset();
}

void TrialRunner::list(TuneReport& report) const {
  for (const auto n : in_space_) report.trials.push_back(results_.trials[n]);
}

void TrialRunner::rank(TuneReport& report) {
  tuning::rank_with_finalists(
      in_space_, [&](std::size_t n) { return results_.trials[n].time_ms(); },
      [&](std::size_t n) { measure(results_.trials[n], Task::Kind::final_trial); });
  list(report);
}

std::optional<Point> TrialRunner::untried_point(const Trial& trial) const {
  const auto point = space_.point_of(trial.settings);
  return point && space_.allows(*point) && !tried_.contains(*point) ? point : std::nullopt;
}

void TrialRunner::record(Trial trial) {
  results_.trials.push_back(std::move(trial));
  if (file_ != nullptr) file_->append_last(results_);
  note_trial(results_.trials.size() - 1);
}

// A file may also hold trials that are outside the space as it is now.
void TrialRunner::note_trial(std::size_t n) {
  const Trial& trial = results_.trials[n];
  const auto point = untried_point(trial);
  if (!point) return;
  tried_.emplace(*point, trial.time_ms());
  in_space_.push_back(n);
  if (trial.time_ms() < (leader_ ? leader()->time_ms() : HUGE_VAL)) leader_ = n;
}

void TrialRunner::note_inputs(std::vector<InputFile> inputs) {
  std::erase_if(inputs, [&](const InputFile& input) {
    return !noted_inputs_.emplace(input.path, input.digest).second;
  });
  note_sources(tuning::sources_of(inputs, results_.folder));
}

void TrialRunner::note_sources(const tuning::Sources& sources) {
  Paths files;
  for (const auto& [path, digest] : sources) {
    if (!digest.empty()) files.push_back(results_.folder / path);
  }
  for (const auto& output : outputs_) check_not_in_use(output, files);
  tuning::merge_sources(results_.sources, sources);
}

void TrialRunner::run_batch(std::deque<Point> waiting, const std::function<void()>& on_trial) {
  PendingTrials pending(jit_);
  std::map<Point, int> deaths;
  while (!waiting.empty() || !pending.empty()) {
    const bool refill = pending.is_running_low();
    for (; refill && !waiting.empty() && !pending.is_full(); waiting.pop_front()) {
      const Assignments settings = combined(task_.settings, space_.settings_at(waiting.front()));
      pending.start(waiting.front(), [&] { return job_with(settings); });
    }
    const auto start = std::chrono::steady_clock::now();
    PendingTrials::Finished compiled = pending.take();
    Trial trial{space_.settings_at(compiled.point)};
    trial.compile_ms = 1000 * seconds_since(start);
    note_inputs(std::move(compiled.inputs));
    if (compiled.failure) {
      take_answer(trial, *compiled.failure);
    } else {
      measure(trial, Task::Kind::trial);
    }

    const bool died = trial.outcome == TrialStatus::compile && says_compiler_died(trial.message);
    if (died && ++deaths[compiled.point] < kMostCompiles) {
      waiting.push_front(compiled.point);
    } else if (died && says_compiler_was_killed(trial.message)) {
      warn(formatted("{} is left untried, since its compiler was killed again; is memory short?",
                     spelled(trial.settings)));
      tried_.emplace(compiled.point, HUGE_VAL);
    } else {
      record(std::move(trial));
    }
    on_trial();
  }
}

// A file that can't be read gives no program to ask for its inputs, but its failure depends on it.
Job TrialRunner::job_with(const Assignments& settings) {
  Job job = job_of(task_, document_, settings);
  for (const auto& file : code_files(job)) {
    const std::string name = tuning::source_name(file, results_.folder);
    if (!results_.sources.contains(name)) note_sources({{name, tuning::source_digest(file)}});
  }
  return job;
}

void TrialRunner::measure(Trial& trial, Task::Kind kind) {
  Task task = task_;
  task.kind = kind;
  task.settings = combined(task_.settings, trial.settings);
  task.use_winner = false;
  task.rival_ms = leader_ ? leader()->time_ms() : 0;
  const auto turn = shards_ != nullptr ? shards_->wait_for_gpu() : FileDescriptor();
  if (!std::exchange(is_default_checked_, true)) check_default();
  take_answer(trial, perform(task));
}

// Otherwise its failure would be put down to each of the other configurations.
void TrialRunner::check_default() {
  Task task = task_;
  if (!task.comparison) return;
  task.kind = Task::Kind::trial;
  task.settings = task.comparison->settings;
  task.use_winner = false;
  const Answer answer = perform(task);
  if (answer.status == Exit::done) return;
  const std::string message = formatted(
      "{} has no 'expect', so its default configuration must run, and give the same outputs each "
      "time, but it fails: {}",
      document_.name, trimmed(answer.text));
  if (answer.status == Exit::unavailable) throw UnavailableError(answer.text);
  if (answer.status == Exit::compile_error) throw CompileError(message);
  if (answer.status == Exit::launch_failed) throw DriverError(message, {}, 0, false);
  throw ArgumentError(message);
}

Answer TrialRunner::perform(const Task& task) {
  Answer answer = executor_->perform(task);
  // A cluster's scheduler that ends the search may kill the executor or its compiler first. That is
  // no failure of the configuration, which a resumed search would never try again.
  if (answer.was_lost || says_compiler_died(answer.text)) answer = executor_->perform(task);
  note_inputs({answer.inputs.begin(), answer.inputs.end()});
  return answer;
}

}  // namespace cukiln::runner
