// Compile times from a cold cache, beside plain sequential NVRTC and CuPy.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cukiln/cukiln.hpp>
#include <fstream>

#include "common/scratch.hpp"
#include "harness.hpp"
#include "kernels.hpp"
#include "plain_nvrtc.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace cukiln::bench {
namespace {

struct Series {
  Workload workload;
  /// How many compiles are timed one at a time: by cukiln, and by each baseline.
  int later;
  int baseline_samples;
  int batch;
  /// CuPy compiles a module's names on one core, so it is given as many as take some seconds.
  int cupy_batch;
  Target (*first_target)(double seconds, double plain) = nullptr;
  Target (*later_target)(double seconds, double plain) = nullptr;
  double throughput_target = 0;
};

struct Times {
  double first = 0;
  double later = 0;
  double slowest_later = 0;
  double batch = 0;
};

std::vector<Series> plans(bool quick) {
  std::vector<Series> all{
      {.workload = kCub,
       .later = 7,
       .baseline_samples = 2,
       .batch = 256,
       .cupy_batch = 24,
       .first_target = [](double seconds, double plain) { return at_most(seconds / plain, 1.3); },
       .later_target = [](double seconds, double plain) { return at_most(seconds / plain, 0.2); },
       .throughput_target = 100},
      {.workload = kNoHeaders,
       .later = 21,
       .baseline_samples = 21,
       .batch = 256,
       .cupy_batch = 256,
       .later_target =
           [](double seconds, double plain) {
             return at_most((seconds - plain) * 1e3, 5, " ms more");
           }},
      {.workload = kOptimizerHeavy,
       .later = 3,
       .baseline_samples = 2,
       .batch = 256,
       .cupy_batch = 4,
       .throughput_target = 10},
  };
  for (Series& plan : all) {
    if (quick) plan.later = plan.baseline_samples = plan.batch = plan.cupy_batch = 1;
  }
  return all;
}

template <class Compile>
std::vector<double> each_of(const Workload& workload, int count, Compile compile) {
  std::vector<double> seconds(count);
  for (int i = 0; i < count; ++i) {
    seconds[i] = seconds_of([&] { compile(workload.specialization(2 + i)); });
  }
  return seconds;
}

Times time_cukiln(const Series& plan) {
  const Workload& workload = plan.workload;
  const test::Scratch folder;
  const auto file = folder.write("kernel.cu", workload.code);
  std::optional<Program> program;
  const auto start_cold = [&](const char* cache) {
    program = Jit({.cache_dir = folder / cache}).program(Source::file(file));
  };

  Times times;
  times.first = seconds_of([&] {
    start_cold("one at a time");
    program->kernel(workload.specialization(1));
  });
  const auto later =
      each_of(workload, plan.later, [&](const auto& name) { program->kernel(name); });
  times.later = median(later);
  times.slowest_later = *std::max_element(later.begin(), later.end());
  program.reset();

  std::vector<std::string> names(plan.batch);
  for (int i = 0; i < plan.batch; ++i) names[i] = workload.specialization(1000 + i);
  times.batch = seconds_of([&] {
    start_cold("at once");
    program->prefetch(names);
  });
  return times;
}

/// One entry for each plan, or none.
std::vector<Times> time_cupy(const std::vector<Series>& all) {
  const test::Scratch folder;
  const auto script =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("bench_cupy.py");
  const test::ScopedVariable script_variable("BENCH_SCRIPT", script.c_str());
  const test::ScopedVariable folder_variable("BENCH_FOLDER", folder.path().c_str());
  std::string command = R"(cd "$BENCH_FOLDER" && python3 "$BENCH_SCRIPT" > times)";
  for (const Series& plan : all) {
    folder.write(formatted("{}.cu", plan.workload.name), plan.workload.code);
    command += formatted(" {}:{}:{}", plan.workload.name, (plan.baseline_samples + 1) / 2,
                         plan.cupy_batch);
  }
  if (std::system(command.c_str()) != 0) {
    std::puts("Skipped: CuPy, which is missing or failed.\n");
    return {};
  }
  std::vector<Times> all_times(all.size());
  std::ifstream lines(folder / "times");
  for (Times& times : all_times) lines >> times.first >> times.later >> times.batch;
  return all_times;
}

void print_table(const Series& plan, double plain, const Times& ours, const Times* cupy) {
  Table table({plan.workload.label, "plain NVRTC", "CuPy", "cukiln", "cukiln to plain"});
  const auto add_time = [&](const char* label, double Times::*which, auto target) {
    const bool has_cupy = cupy != nullptr && cupy->*which > 0;
    table.add({label, readable_time(plain), has_cupy ? readable_time(cupy->*which) : "",
               readable_time(ours.*which), readable_ratio(ours.*which / plain)},
              target != nullptr ? target(ours.*which, plain) : Target{});
  };
  add_time("first specialization, worker start included", &Times::first, plan.first_target);
  add_time("each later one, asked one at a time", &Times::later, plan.later_target);
  add_time("  the slowest of those", &Times::slowest_later, decltype(plan.later_target){});

  const double rate = plan.batch / ours.batch;
  table.add({formatted("{} at once", plan.batch), formatted("{:.2f}/s", 1 / plain),
             cupy != nullptr
                 ? formatted("{:.2f}/s (of {})", plan.cupy_batch / cupy->batch, plan.cupy_batch)
                 : "",
             formatted("{:.2f}/s", rate), readable_ratio(rate * plain)},
            plan.throughput_target > 0 ? at_least(rate * plain, plan.throughput_target) : Target{});
  table.print();
}

void compile_benchmark(bool quick) {
  const auto all = plans(quick);
  const std::string arch = Jit({.disk_cache = false}).program(Source::text("none.cu", "")).arch();
  std::printf("For %s on %u cores. The targets of throughput are for 16.\n\n", arch.c_str(),
              usable_capacity().cores);
  const auto cupy = have_gpu("CuPy") ? time_cupy(all) : std::vector<Times>{};

  const PlainNvrtc nvrtc(arch);
  nvrtc.compile(kNoHeaders.code, kNoHeaders.specialization(1));  // its start-up is not counted
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Series& plan = all[i];
    const double plain =
        median(each_of(plan.workload, plan.baseline_samples,
                       [&](const auto& name) { nvrtc.compile(plan.workload.code, name); }));
    print_table(plan, plain, time_cukiln(plan), cupy.empty() ? nullptr : &cupy[i]);
  }
}

}  // namespace
}  // namespace cukiln::bench

int main(int argc, char** argv) {
  return cukiln::bench::run(argc, argv, cukiln::bench::compile_benchmark);
}
