#include "runtime/tune_search.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cukiln/error.hpp>
#include <future>
#include <numeric>
#include <set>

#include "driver/capture.hpp"
#include "driver/memory.hpp"
#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "runtime/tune_memory.hpp"
#include "runtime/tune_stopwatch.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"
#include "tuning/finalists.hpp"
#include "tuning/samples.hpp"
#include "tuning/search.hpp"

namespace cukiln::detail {
namespace {

using tuning::Point;

struct Candidate {
  Point point = 0;
  /// Nothing once it is rejected.
  std::optional<Launch> launch{};
  std::string rejection{};
  double time_ms = HUGE_VAL;

  void reject(std::string reason) { *this = {point, std::nullopt, std::move(reason)}; }
};

// Otherwise a specialized kernel is compiled by its launch, or runs the generic code meanwhile.
void compile_variant_of(const Launch& launch) {
  std::vector<void*> values(Access::state(launch).params().size());
  Access::locate_values(launch, values.data());
  Access::state(launch).code_for(Access::config(launch), values.data(), true);
}

// The application may throw from it, to end the search.
void call_while_waiting(const Launch& launch) {
  const auto& callback = Access::state(launch).module().services().compiler.while_waiting();
  if (callback) callback();
}

// Each thread waits for a compile. With more of them than workers, the compiles go in batches.
void make_launches(std::span<Candidate> candidates, const tuning::Space& space,
                   const LaunchMaker& make_launch, const std::function<void()>& while_waiting) {
  CUcontext context = nullptr;
  CUKILN_CU(cuCtxGetCurrent, &context);
  std::atomic<std::size_t> next = 0;
  // Threads may share a compile's error, so it is freed after they have all ended.
  std::vector<std::exception_ptr> errors(candidates.size());
  const auto work = [&] {
    const driver::ContextScope scope(context);
    for (std::size_t n = next++; n < candidates.size(); n = next++) {
      try {
        compile_variant_of(candidates[n].launch.emplace(
            make_launch(configuration_at(space, candidates[n].point))));
      } catch (const CompileError& error) {
        errors[n] = std::current_exception();
        candidates[n].reject(error.what());
      } catch (const ArgumentError& error) {
        candidates[n].reject(error.what());
      } catch (...) {
        next = candidates.size();
        throw;
      }
    }
  };
  std::vector<std::future<void>> threads(
      std::min<std::size_t>(candidates.size(), 4 * usable_capacity().cores));
  try {
    constexpr std::chrono::milliseconds kCallbackInterval(20);
    for (auto& thread : threads) thread = std::async(std::launch::async, work);
    for (const auto& thread : threads) {
      do {
        while_waiting();
      } while (thread.wait_for(kCallbackInterval) != std::future_status::ready);
    }
  } catch (...) {
    next = candidates.size();  // the futures then wait only for the calls that have begun
    throw;
  }
  for (auto& thread : threads) thread.get();
}

class InPlaceTrials {
 public:
  InPlaceTrials(const tuning::Space& space, const Launch& first, TunedMemory& memory)
      : space_(space),
        first_(first),
        memory_(memory),
        stream_(Access::config(first).stream),
        stopwatch_(stopwatch_for(first)),
        candidates_{{space.allowed.front(), first}} {}

  void search(const LaunchMaker& make_launch, const TuneOptions& options) {
    measure_from(0);
    if (!candidates_[0].launch) {
      throw ArgumentError("the default configuration fails when it is run again: " +
                          candidates_[0].rejection);
    }
    while (true) {
      const auto batch = tuning::next_batch(space_, tried_, options.budget, options.seed);
      if (batch.empty()) return;
      const std::size_t start = candidates_.size();
      candidates_.resize(start + batch.size());
      for (std::size_t n = 0; n < batch.size(); ++n) candidates_[start + n].point = batch[n];
      make_launches(std::span(candidates_).subspan(start), space_, make_launch,
                    [&] { call_while_waiting(first_); });
      measure_from(start);
    }
  }

  SearchInPlace finish() {
    std::vector<std::size_t> order(candidates_.size());
    std::iota(order.begin(), order.end(), 0);
    tuning::rank_with_finalists(
        order, [&](std::size_t n) { return candidates_[n].time_ms; },
        [&](std::size_t n) { measure(candidates_[n], tuning::StopRule::thorough()); });
    const Candidate& best = candidates_[order[0]];
    if (!best.launch) throw ArgumentError("no configuration is correct: " + best.rejection);
    SearchInPlace found{{configuration_at(space_, best.point), *best.launch, best.time_ms}};
    found.is_verified = true;
    for (const Candidate& one : candidates_) {
      if (one.launch) {
        ++found.result.timed;
      } else {
        found.result.rejected.push_back({configuration_at(space_, one.point), one.rejection});
      }
    }
    for (const auto& [path, digest] : inputs_) found.inputs.push_back({path, digest});
    return found;
  }

 private:
  void measure_from(std::size_t start) {
    for (Candidate& candidate : std::span(candidates_).subspan(start)) {
      measure(candidate, tuning::StopRule::quick(std::isfinite(best_ms_) ? best_ms_ : 0));
      tried_.emplace(candidate.point, candidate.time_ms);
      best_ms_ = std::min(best_ms_, candidate.time_ms);
    }
  }

  void measure(Candidate& candidate, const tuning::StopRule& rule) {
    call_while_waiting(first_);
    verify_and_time(candidate, rule);
  }

  // The memory has its initial contents before and after.
  void verify_and_time(Candidate& candidate, const tuning::StopRule& rule) try {
    if (!candidate.launch) return;
    const Launch launch = *candidate.launch;
    for (const InputFile& input : compile::inputs_of(Access::state(launch).module().unit())) {
      inputs_.emplace(input.path, input.digest);
    }
    if (Access::config(launch).stream != stream_)
      throw ArgumentError("its stream is not that of the default configuration");
    memory_.save_reached_by(launch);
    launch.launch();
    driver::wait_for(stream_);
    if (auto difference = memory_.find_difference()) {
      candidate.reject(std::move(*difference));
    } else {
      candidate.time_ms =
          tuning::summarize(tuning::take_samples(rule, [&] {
            memory_.queue_restore();
            return stopwatch_.time(tuning::Cache::flushed, 1, [&] { launch.launch(); });
          })).median;
    }
    memory_.queue_restore();
  } catch (const DriverError& error) {
    if (error.sticky() || error.code() == CUDA_ERROR_OUT_OF_MEMORY) {
      throw DriverError(
          formatted("tuning {}: {}", tuning::spelled(space_.settings_at(candidate.point)),
                    error.what()),
          error.call(), error.code(), error.sticky());
    }
    candidate.reject(error.what());
    memory_.put_back();
  } catch (const ArgumentError& error) {
    candidate.reject(error.what());
    memory_.put_back();
  }

  const tuning::Space& space_;
  const Launch& first_;
  TunedMemory& memory_;
  Stream stream_;
  tuning::Stopwatch stopwatch_;
  std::vector<Candidate> candidates_;
  tuning::Tried tried_;
  std::set<std::pair<std::string, std::string>> inputs_;
  double best_ms_ = HUGE_VAL;
};

}  // namespace

Configuration configuration_at(const tuning::Space& space, Point point) {
  Configuration configuration;
  for (const auto& [name, value] : space.settings_at(point)) configuration.params[name] = value;
  return configuration;
}

SearchInPlace search_in_place(const tuning::Space& space, const Launch& first,
                              const LaunchMaker& make_launch, const TuneOptions& options) {
  const Stream stream = Access::config(first).stream;
  driver::wait_for(stream);  // it refuses a stream that is being captured
  const driver::RelaxedCapture relaxed;
  compile_variant_of(first);
  TunedMemory memory(stream, options.may_differ);
  memory.save_reached_by(first);
  memory.check_exemptions();
  try {
    first.launch();
    if (!memory.keep_as_expected()) {
      memory.put_back();
      return {{configuration_at(space, space.allowed.front()), first}};
    }
    memory.queue_restore();
    InPlaceTrials trials(space, first, memory);
    trials.search(make_launch, options);
    SearchInPlace found = trials.finish();
    memory.put_back();
    return found;
  } catch (const DriverError& error) {
    if (!error.sticky()) memory.put_back();
    throw;
  } catch (...) {
    memory.put_back();
    throw;
  }
}

}  // namespace cukiln::detail
