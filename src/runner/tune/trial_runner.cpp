#include "runner/tune/trial_runner.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/tune/compile_ahead.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

// As many again join them while their first times beat the best.
constexpr std::size_t kFinalists = 5;
constexpr std::size_t kLongestMessage = 2000;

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
                         Results& results, ResultsFile* file, ShardFolder* shards)
    : task_(task),
      document_(document),
      space_(space),
      results_(results),
      file_(file),
      shards_(shards) {
  for (std::size_t n = 0; n < results_.trials.size(); ++n) note(n);
}

void TrialRunner::adopt(const std::vector<Trial>& trials) {
  for (const Trial& trial : trials) {
    if (untried_point(trial)) record(trial);
  }
}

void TrialRunner::search(std::size_t budget, std::uint64_t seed, const SearchProgress& progress) {
  const std::size_t threads = usable_capacity().cores;
  while (true) {
    auto batch = next_batch(space_, tried_, budget, seed);
    if (batch.empty()) break;
    CompileAhead ahead(
        std::move(batch), [this](Point point) { return compiled(point); }, threads);
    while (auto trial = ahead.next()) {
      if (trial->outcome == TrialStatus::correct) measure(*trial, Task::Kind::trial);
      record(std::move(*trial));
      progress(tried_.size(), std::min(budget, space_.allowed.size()), leader());
    }
  }
  if (shards_ == nullptr) return;
  const auto turn = shards_->wait_for_gpu();  // ending a context is work for the GPU too
  executor_.reset();
}

void TrialRunner::list(TuneReport& report) const {
  for (const auto n : in_space_) report.trials.push_back(results_.trials[n]);
}

void TrialRunner::rank(TuneReport& report) {
  const auto by_time = [&](std::size_t a, std::size_t b) {
    return results_.trials[a].time_ms() < results_.trials[b].time_ms();
  };
  std::stable_sort(in_space_.begin(), in_space_.end(), by_time);
  std::set<std::size_t> finalists;
  double best_ms = HUGE_VAL;
  for (const auto n : in_space_) {
    Trial& trial = results_.trials[n];
    const double margin = finalists.size() < kFinalists ? 1.15 : 1;
    if (finalists.size() == 2 * kFinalists || !(trial.time_ms() < margin * best_ms)) break;
    measure(trial, Task::Kind::final_trial);
    best_ms = std::min(best_ms, trial.time_ms());
    if (trial.outcome == TrialStatus::correct) finalists.insert(n);
  }
  std::stable_sort(in_space_.begin(), in_space_.end(), by_time);
  std::stable_partition(in_space_.begin(), in_space_.end(),
                        [&](std::size_t n) { return finalists.contains(n); });
  list(report);
}

std::optional<Point> TrialRunner::untried_point(const Trial& trial) const {
  const auto point = space_.point_of(trial.settings);
  return point && space_.allows(*point) && !tried_.contains(*point) ? point : std::nullopt;
}

void TrialRunner::record(Trial trial) {
  if (file_ != nullptr) file_->append(trial);
  results_.trials.push_back(std::move(trial));
  note(results_.trials.size() - 1);
}

// A file may also hold trials that are outside the space as it is now.
void TrialRunner::note(std::size_t n) {
  const Trial& trial = results_.trials[n];
  const auto point = untried_point(trial);
  if (!point) return;
  tried_.emplace(*point, trial.time_ms());
  in_space_.push_back(n);
  if (trial.time_ms() < (leader_ ? leader()->time_ms() : HUGE_VAL)) leader_ = n;
}

// The code reaches the executor through the disk cache.
Trial TrialRunner::compiled(Point point) const {
  Trial trial{space_.settings_at(point)};
  const auto start = std::chrono::steady_clock::now();
  try {
    make_plan(jit_, job_of(task_, document_, combined(task_.settings, trial.settings)));
  } catch (const Error& error) {
    take_answer(trial, {status_of(error), error.what()});
  }
  trial.compile_ms = 1000 * seconds_since(start);
  return trial;
}

void TrialRunner::measure(Trial& trial, Task::Kind kind) {
  Task task = task_;
  task.kind = kind;
  task.settings = combined(task_.settings, trial.settings);
  task.use_winner = false;
  task.rival_ms = leader_ ? leader()->time_ms() : 0;
  const auto turn = shards_ != nullptr ? shards_->wait_for_gpu() : FileDescriptor();
  const Answer answer = executor_->perform(task);
  // A scheduler that ends the search may reach the executor first, and a failure would be for good.
  take_answer(trial, answer.was_lost ? executor_->perform(task) : answer);
}

}  // namespace cukiln::runner
