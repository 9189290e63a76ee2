#include "runner/run/bench.hpp"

#include <algorithm>

#include "runner/job/errors.hpp"

namespace cukiln::runner {

Bench::Bench(const Workspace& workspace, const Checksums& fresh, Stopwatch& stopwatch,
             const TimeLimit& limit)
    : workspace_(workspace),
      job_(workspace.job()),
      stopwatch_(stopwatch),
      limit_(limit),
      overwritten_(workspace.save_overwritten_inputs(fresh)),
      launches_(workspace.bind(job_.launches), job_.as_graph) {}

std::vector<double> Bench::sample(Cache cache, std::size_t repeats, const StopRule& rule) {
  const std::string subject = job_.name + ": timing the launches";
  const std::size_t calls = repeats * job_.launches.size();
  const TimeLimit limit{limit_.time * static_cast<double>(job_.launches.size()), limit_.on_expiry};
  return take_samples(rule, [&] {
    const Watchdog watchdog(limit, subject);
    return located(subject, [&] {
      if (!overwritten_.empty()) workspace_.restore(overwritten_);
      const double milliseconds = stopwatch_.time(cache, calls, [&] {
        for (std::size_t n = 0; n < repeats; ++n) launches_.queue();
      });
      return milliseconds / static_cast<double>(repeats);
    });
  });
}

TimingReport Bench::report() {
  // An idle GPU takes a while to raise its clocks.
  constexpr StopRule kWarmUp{.least_samples = 500, .most_samples = 500, .seconds = 0.05};
  const double rough_ms = summarize(sample(Cache::warm, 1, kWarmUp)).median;

  // Two events cost a few microseconds, which a short job shares between many runs in a row.
  // One that overwrites its inputs can't.
  const double most_repeats = std::max(256 / static_cast<double>(job_.launches.size()), 1.0);
  const double repeats = overwritten_.empty() ? std::clamp(1 / rough_ms, 1.0, most_repeats) : 1;
  TimingReport report;
  report.warm =
      summarize(sample(Cache::warm, static_cast<std::size_t>(repeats), StopRule::thorough()));
  report.flushed = summarize(flushed(StopRule::thorough()));
  report.work = job_.work;
  if (job_.work.bytes) report.copy_gb_per_s = stopwatch_.copy_gb_per_s();
  return report;
}

}  // namespace cukiln::runner
