// Compile times from a cold cache, beside plain sequential NVRTC, and for a CUTLASS GEMM beside
// nvcc.
#include <cstdio>
#include <cstdlib>
#include <cukiln/cukiln.hpp>
#include <future>

#include "common/scratch.hpp"
#include "config/toolchain.hpp"
#include "harness.hpp"
#include "kernels.hpp"
#include "plain_nvrtc.hpp"
#include "support/child_process.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace cukiln::bench {
namespace {

constexpr const char* kArch = "sm_90";
constexpr const char* kFirstRow = "first, worker start included";
constexpr const char* kLaterRow = "each later one";

struct Choices {
  /// CUTLASS's include folder, or empty.
  std::string cutlass;
  bool gemm = false;
};

/// A workload's file and its cache, which starts cold.
struct Project {
  explicit Project(const char* code) : file(folder.write("kernel.cu", code)) {}

  test::Scratch folder;
  std::string file;
  std::string cache = folder / "cache";
};

struct Times {
  double plain = 0;
  double first = 0;
  double later = 0;
  double edited = 0;
};

Program open_program(const std::string& cache, const std::string& file, const std::string& include,
                     const char* arch = kArch) {
  ProgramOptions options{.arch = arch};
  if (!include.empty()) options.include_dirs.emplace_back(include);
  // CuTe's headers give pages of warnings.
  return Jit({.cache_dir = cache, .log_level = LogLevel::error})
      .program(Source::file(file), options);
}

/// `args` are `CACHE FILE INCLUDE NAME`.
void time_for_parent(const std::vector<std::string>& args) {
  const Channel& parent = channel_to_parent();
  std::optional<Kernel> kernel;
  const double seconds =
      seconds_of([&] { kernel = open_program(args[0], args[1], args[2]).kernel(args[3]); });
  if (kernel->info().origin == Origin::compiler) parent.send(formatted("{}", seconds));
}

double time_in_new_process(const Project& project, const std::string& include,
                           const std::string& name) {
  const auto reply = ChildProcess({std::filesystem::read_symlink("/proc/self/exe"), "--sample",
                                   project.cache, project.file, include, name})
                         .channel()
                         .receive();
  if (!reply) throw Error("a sample's process failed, or had nothing to compile");
  return std::stod(*reply);
}

/// `sample` is given 2, 3, and so on.
template <class Sample>
double median_of(int count, Sample sample) {
  std::vector<double> seconds(count);
  for (int i = 0; i < count; ++i) seconds[i] = sample(2 + i);
  return median(seconds);
}

void print_row(const std::string& label, double baseline, double seconds, const Target& target) {
  const char* verdict = target.met ? ": met" : ": MISSED";
  std::puts(formatted("  {:<30}{:>11}{:>11}{:>9}  {}{}", label, readable_time(baseline),
                      readable_time(seconds), readable_ratio(seconds / baseline), target.text,
                      target.text.empty() ? "" : verdict)
                .c_str());
}

void print_ratio(const std::string& label, double baseline, double seconds, double limit) {
  print_row(label, baseline, seconds, at_most(seconds / baseline, limit));
}

class Benchmark {
 public:
  Benchmark(Choices choices, bool quick) : choices_(std::move(choices)), quick_(quick) {}

  void run() const {
    std::printf("For %s on %u cores, with %s.\n\n%-32s%11s%11s%9s  target\n", kArch,
                usable_capacity().cores,
                compile::find_toolchain(compile::read_settings()).nvrtc.c_str(), "", "baseline",
                "cukiln", "ratio");
    nvrtc_.compile(kNoHeaders.code, kNoHeaders.specialization(1));  // its start-up is not counted
    no_headers();
    many_at_once(with_headers(kCub, "", {.first = 0.5, .later = 0.13, .edited = 0.3}));
    with_headers(kGroups, "", {.first = 0.5, .later = 0.13, .edited = 0.3});
    comment_edit();
    if (choices_.cutlass.empty()) {
      std::puts("Skipped: CuTe and the CUTLASS GEMM (no --cutlass FOLDER).");
      return;
    }
    with_headers(kCute, choices_.cutlass, {.first = 0.9, .later = 0.45, .edited = 0.75});
    if (choices_.gemm) gemm();
  }

 private:
  int samples(int count) const { return quick_ ? 1 : count; }

  double time_plain(const Workload& workload, const std::string& include, int count) const {
    std::printf("%s, against plain NVRTC\n", workload.label);
    std::vector<std::string> options;
    if (!include.empty()) options = {"-I" + include, "-default-device"};
    return median_of(samples(count), [&](int n) {
      return seconds_of(
          [&] { nvrtc_.compile(workload.code, workload.specialization(n), options); });
    });
  }

  /// Later compiles are timed `later` times, and the others a third as often.
  Times time_workload(const Workload& workload, const std::string& include, int later) const {
    Times times{.plain = time_plain(workload, include, later / 3)};
    std::optional<Project> project;
    std::optional<Program> program;
    times.first = median_of(samples(later / 3), [&](int) {
      program.reset();
      project.emplace(workload.code);
      return seconds_of([&] {
        program = open_program(project->cache, project->file, include);
        program->kernel(workload.specialization(1));
      });
    });
    times.later = median_of(samples(later), [&](int n) {
      return seconds_of([&] { program->kernel(workload.specialization(n)); });
    });
    program.reset();
    times.edited = median_of(samples(later / 3), [&](int n) {
      project->folder.write(
          "kernel.cu", replaced(workload.code, "threadIdx.x", formatted("(threadIdx.x ^ {})", n)));
      return time_in_new_process(*project, include, workload.specialization(1));
    });
    return times;
  }

  void no_headers() const {
    const Times times = time_workload(kNoHeaders, "", 21);
    print_row(kFirstRow, times.plain, times.first,
              at_most((times.first - times.plain) * 1e3, 25, " ms more"));
    print_ratio(kLaterRow, times.plain, times.later, 1);
    print_row("body edited, new process", times.plain, times.edited, {});
  }

  /// Returns the time of plain NVRTC.
  double with_headers(const Workload& workload, const std::string& include,
                      const Times& limits) const {
    const Times times = time_workload(workload, include, include.empty() ? 6 : 3);
    print_ratio(kFirstRow, times.plain, times.first, limits.first);
    print_ratio(kLaterRow, times.plain, times.later, limits.later);
    print_ratio("body edited, new process", times.plain, times.edited, limits.edited);
    return times.plain;
  }

  void many_at_once(double plain) const {
    const Project project(kCub.code);
    const int count = samples(256);
    std::vector<std::string> names(count);
    for (int i = 0; i < count; ++i) names[i] = kCub.specialization(1000 + i);
    std::optional<Program> program;
    const double seconds = seconds_of([&] {
      program = open_program(project.cache, project.file, "");
      program->prefetch(names);
    });
    const double speedup = plain * count / seconds;
    print_row(formatted("{} at once: {} as fast", count, readable_ratio(speedup)), plain * count,
              seconds, at_least(speedup, 250, "x as fast on 16 cores"));
  }

  void comment_edit() const {
    const double plain = time_plain(kOptimizerHeavy, "", 2);
    const Project project(kOptimizerHeavy.code);
    const std::string name = kOptimizerHeavy.specialization(2);
    print_row(kFirstRow, plain, time_in_new_process(project, "", name), {});
    const double edited = median_of(samples(3), [&](int n) {
      project.folder.write("kernel.cu", formatted("// Edit {}.\n{}", n, kOptimizerHeavy.code));
      return time_in_new_process(project, "", name);
    });
    print_ratio("comment edited, new process", plain, edited, 0.1);
  }

  // Each compile takes tens of seconds on one core, so nvcc runs meanwhile on another.
  void gemm() const {
    std::puts("CUTLASS GEMM for sm_90a, against nvcc -cubin");
    const auto name_for = [](const char* element) {
      return formatted("cutlass::device_kernel<Gemm<cutlass::{}>::Kernel>", element);
    };
    const Project project(kCutlassGemm);
    const auto for_nvcc = project.folder.write(
        "nvcc.cu", formatted("{}void* kernel = (void*)&{};\n", kCutlassGemm, name_for("half_t")));
    const test::ScopedVariable file("BENCH_FILE", for_nvcc.c_str());
    const test::ScopedVariable include("BENCH_INCLUDE", choices_.cutlass.c_str());
    int status = 0;
    auto nvcc = std::async(std::launch::async, [&] {
      return seconds_of([&] {
        status = std::system(R"("${NVCC:-nvcc}" -cubin -arch=sm_90a -std=c++17 -w )"
                             "--expt-relaxed-constexpr "
                             R"(-I "$BENCH_INCLUDE" "$BENCH_FILE" -o "$BENCH_FILE.cubin")");
      });
    });

    std::optional<Program> program;
    const auto time_and_print = [&, baseline = nvcc.share()](const char* row, const char* element,
                                                             double limit) {
      const double seconds = seconds_of([&] {
        if (!program)
          program = open_program(project.cache, project.file, choices_.cutlass, "sm_90a");
        program->kernel(name_for(element));
      });
      baseline.wait();
      if (status == 0) return print_ratio(row, baseline.get(), seconds, limit);
      std::printf("  %-30s%11s%11s\n", row, "failed", readable_time(seconds).c_str());
    };
    time_and_print(kFirstRow, "half_t", 1.4);
    time_and_print(kLaterRow, "bfloat16_t", 1.2);
  }

  Choices choices_;
  bool quick_;
  PlainNvrtc nvrtc_{kArch};
};

}  // namespace
}  // namespace cukiln::bench

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  if (args.size() == 5 && args[0] == "--sample") {
    cukiln::bench::time_for_parent({args.begin() + 1, args.end()});
    return 0;
  }
  cukiln::bench::Choices choices;
  bool quick = false;
  for (std::size_t at = 0; at < args.size(); ++at) {
    if (args[at] == "--cutlass" && at + 1 < args.size()) {
      choices.cutlass = std::filesystem::absolute(args[++at]);
    } else if (args[at] == "--gemm") {
      choices.gemm = true;
    } else if (args[at] == "--quick") {
      quick = true;
    } else {
      std::fprintf(stderr, "usage: %s [--quick] [--cutlass INCLUDE_FOLDER [--gemm]]\n", argv[0]);
      return 2;
    }
  }
  return cukiln::bench::run([&] { cukiln::bench::Benchmark(choices, quick).run(); });
}
