#include <unistd.h>

#include <cukiln/cukiln.hpp>

#include "commands.hpp"
#include "compile/worker_process.hpp"
#include "config/toolchain.hpp"
#include "console.hpp"
#include "driver/device.hpp"
#include "store/folder.hpp"
#include "support/text.hpp"

namespace cukiln::cli {
namespace {

struct Findings {
  runner::Facts report;
  std::vector<std::string> problems;

  void add(runner::Fact fact) { report.facts.push_back(std::move(fact)); }

  void add_path(const char* key, const std::string& path, const std::string& problem) {
    if (!path.empty()) return add({key, path});
    add({key, nullptr});
    problems.push_back(problem);
  }
};

void find_compiler(const compile::Settings& settings, Findings& found) {
  const auto toolchain = compile::find_toolchain(settings);
  found.add_path("nvrtc", toolchain.nvrtc, compile::missing_nvrtc_advice(settings));
  found.add_path("nvjitlink", toolchain.nvjitlink,
                 "no nvJitLink: hand-written PTX is checked only when the driver loads it");
  found.add({"include_dirs", toolchain.include_dirs});
  if (const auto& bundle = toolchain.bundle) {
    std::vector<std::string> folders;
    folders.reserve(bundle->stores.size());
    for (const auto& place : bundle->stores)
      folders.push_back(store::headers_path(place.path, bundle->key));
    found.add({"bundled_headers", folders});
  }
  for (const auto part : toolchain.missing_headers)
    found.problems.push_back(compile::missing_headers_advice(part, toolchain.cuda_major));
  try {
    found.add({"worker", compile::start_worker(settings).program.string()});
  } catch (const UnavailableError& error) {
    found.add_path("worker", {}, error.what());
  }
}

void find_cache(const compile::Settings& settings, Findings& found) {
  const auto folder = settings.disk ? settings.disk->folder : std::filesystem::path();
  found.add_path("cache", folder, "no cache folder: set CUKILN_CACHE_DIR or HOME");
  if (folder.empty()) return;
  auto existing = std::filesystem::absolute(folder);
  while (::access(existing.c_str(), F_OK) != 0) existing = existing.parent_path();
  if (::access((existing / ".").c_str(), W_OK) != 0) {
    found.problems.push_back(formatted(
        "{} is no folder that can be written, so nothing new is cached", existing.string()));
  }
}

void find_gpus(Findings& found) {
  runner::Fact version{"driver", nullptr};
  std::vector<std::string> devices;
  try {
    int number = 0;
    int count = 0;
    CUKILN_CU(cuDriverGetVersion, &number);
    version.value = formatted("CUDA {}.{}", number / 1000, number % 1000 / 10);
    CUKILN_CU(cuDeviceGetCount, &count);
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      CUdevice handle = 0;
      CUKILN_CU(cuDeviceGet, &handle, ordinal);
      const auto device = driver::describe(handle);
      devices.push_back(formatted("{} (sm_{}, {})", device.name, device.capability,
                                  readable_size(device.memory_bytes)));
    }
  } catch (const Error& error) {
    found.problems.push_back(formatted("{}; compile and run --dry-run need none", error.what()));
  }
  found.add(version);
  found.add({"devices", devices});
}

// Files that are there may still not work, or not work together.
std::string try_a_kernel() {
  const auto source = Source::text("doctor.cu", "__global__ void answer(int* out) { *out = 42; }");
  // No cache may answer for the compiler, and the trial must not end up in the user's record.
  const Program program = Jit({.disk_cache = false, .remote = "", .record = ""}).program(source);
  const Kernel kernel = program.kernel("answer");
  if (!driver::available()) return "compiled a kernel for " + program.arch();
  const Buffer<int> out(std::vector<int>(1));
  kernel.launch({}, out);
  if (out.download()[0] != 42) throw Error("it was launched, but did not store its result");
  return "compiled and ran a kernel for " + program.arch();
}

}  // namespace

Exit doctor_command(Console& console) {
  const auto settings = compile::read_settings();
  Findings found;
  found.add({"version", CUKILN_VERSION});
  find_compiler(settings, found);
  find_cache(settings, found);
  find_gpus(found);
  try {
    found.add({"trial", try_a_kernel()});
  } catch (const Error& error) {
    found.add({"problems", found.problems});
    return console.fail(Exit::unavailable, formatted("a trial kernel failed: {}", error.what()),
                        found.report);
  }
  found.add({"problems", found.problems});
  console.print(found.report);
  return Exit::done;
}

}  // namespace cukiln::cli
