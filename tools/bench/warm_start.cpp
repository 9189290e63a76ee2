// A new process's first kernel from the disk cache, beside reading and loading a bare cubin.
// Each sample is a process of its own, which has its context before the clock starts.
#include <unistd.h>

#include <cukiln/cukiln.hpp>
#include <sstream>

#include "common/scratch.hpp"
#include "driver/api.hpp"
#include "harness.hpp"
#include "kernels.hpp"
#include "runtime/host.hpp"
#include "store/disk_store.hpp"
#include "support/child_process.hpp"
#include "support/text.hpp"

namespace cukiln::bench {
namespace {

struct Sample {
  double seconds = 0;
  double load_seconds = 0;
  double added_bytes = 0;
};

Kernel kernel_from(const std::string& cache, const std::string& file, const std::string& name) {
  return Jit({.cache_dir = cache}).program(Source::file(file)).kernel(name);
}

/// `args` are `--cached CACHE SOURCE NAME` or `--bare CUBIN SYMBOL`.
void take_sample(const std::vector<std::string>& args) {
  const Channel& parent = channel_to_parent();
  std::optional<test::Current> current;
  if (driver::available()) current.emplace();
  std::optional<Kernel> kernel;
  std::optional<test::HostKernel> bare;
  std::string cubin;

  const bool cached = args[0] == "--cached";
  const double before = resident_bytes(::getpid());
  const double find_seconds = seconds_of([&] {
    if (cached) {
      kernel = kernel_from(args.at(1), args.at(2), args.at(3));
    } else {
      cubin = read_file(args.at(1)).value();
    }
  });
  const double load_seconds = seconds_of([&] {
    if (current && cached) kernel->load();
    if (current && !cached) bare.emplace(cubin, args.at(2));
  });
  const double added = resident_bytes(::getpid()) - before;
  if (cached && kernel->info().origin != Origin::disk) throw Error("the disk cache missed");
  parent.send(formatted("{} {} {}", find_seconds + load_seconds, load_seconds, added));
}

Sample median_sample(std::vector<std::string> args, int count) {
  args.insert(args.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  std::vector<double> seconds(count);
  std::vector<double> load_seconds(count);
  std::vector<double> added_bytes(count);
  for (int i = 0; i < count; ++i) {
    const auto reply = ChildProcess(args).channel().receive();
    if (!reply) throw Error("a sample's process failed");
    std::istringstream(*reply) >> seconds[i] >> load_seconds[i] >> added_bytes[i];
  }
  return {median(seconds), median(load_seconds), median(added_bytes)};
}

void crowd(const std::filesystem::path& cache, int entries) {
  const Logger log;
  const store::DiskStore store({.folder = cache, .max_bytes = std::uint64_t{2} << 30}, log);
  const std::string payload(2000, 'x');
  for (int i = 0; i < entries; ++i) store.put(digest_of(std::to_string(i)), payload);
}

void warm_start_benchmark(bool quick) {
  have_gpu("loading the kernel");
  const int samples = quick ? 1 : 5;
  const int entries = quick ? 100 : 50000;
  const test::Scratch folder;
  const std::string empty = folder / "empty";
  const std::string crowded = folder / "crowded";
  crowd(crowded, entries);

  Table times({"first kernel from disk", "time", "of it loading", "bare cubin", "to bare"});
  Table memory({"resident memory added", "cukiln", "bare cubin"});
  for (const auto& [workload, limit_ms] : {std::pair{kNoHeaders, 1.0}, std::pair{kCub, 3.0}}) {
    const std::string file = folder.write(workload.name + std::string(".cu"), workload.code);
    const std::string name = workload.specialization(7);
    kernel_from(crowded, file, name);
    const auto kernel = kernel_from(empty, file, name);
    const auto cubin = folder.write("bare.cubin", kernel.module().cubin());

    const Sample bare = median_sample({"--bare", cubin, kernel.info().symbol}, (samples + 1) / 2);
    const Sample alone = median_sample({"--cached", empty, file, name}, samples);
    const Sample among = median_sample({"--cached", crowded, file, name}, samples);
    const auto add = [&, limit = limit_ms](const std::string& label, const Sample& sample) {
      times.add({label, readable_time(sample.seconds), readable_time(sample.load_seconds),
                 readable_time(bare.seconds), readable_ratio(sample.seconds / bare.seconds)},
                at_most(sample.seconds * 1e3, limit, " ms"));
    };
    add(workload.label, alone);
    add(formatted("  among {} entries ({} the time)", entries,
                  readable_ratio(among.seconds / alone.seconds)),
        among);
    memory.add({workload.label, formatted("{:.2f} MB", among.added_bytes / 1e6),
                formatted("{:.2f} MB", bare.added_bytes / 1e6)},
               at_most(among.added_bytes / 1e6, 10, " MB"));
  }
  times.print();
  memory.print();
}

}  // namespace
}  // namespace cukiln::bench

int main(int argc, char** argv) {
  if (argc < 4) return cukiln::bench::run(argc, argv, cukiln::bench::warm_start_benchmark);
  cukiln::bench::take_sample({argv + 1, argv + argc});
}
