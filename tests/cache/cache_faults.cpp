// Usage: cache_faults FOLDER REQUESTS SEED
//
// Sixteen processes ask one small cache for kernels, while this one kills them, cuts the cache's
// files short and flips their bits. Every answer must be byte for byte what a clean compile gave.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cukiln/cukiln.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr unsigned kKernels = 40;
constexpr auto kHang = 120s;

struct Progress {
  std::atomic<long> answered;
  std::atomic<long> from_disk;
  std::atomic<long> damaged;
};

std::string code_of(const cukiln::Jit& jit, unsigned number) {
  const auto source =
      cukiln::Source::text("k.cu", "template <int S> __global__ void k(int* p) { *p = S; }");
  const auto module = jit.program(source, {.arch = "sm_80"}).kernel("k", {number}).module();
  // NVRTC 12.2 names variables of its own after its process, so no two of its cubins are alike.
  const std::string ptx = module.ptx();
  return ptx.find("_INTERNAL_") == std::string::npos ? module.cubin()
                                                     : ptx.substr(ptx.find(".entry"));
}

std::vector<std::string> clean_cubins() {
  const cukiln::Jit jit({.disk_cache = false});
  std::vector<std::string> cubins(kKernels);
  for (unsigned number = 0; number < kKernels; ++number) cubins[number] = code_of(jit, number);
  return cubins;
}

[[noreturn]] void ask_forever(const fs::path& folder, const std::vector<std::string>& clean,
                              Progress& progress, std::mt19937 random) {
  // The cache holds about half of the kernels, and the memory next to none.
  const cukiln::Jit jit(
      {.cache_dir = folder, .cache_bytes = 100'000, .workers = 1, .max_modules = 1});
  for (;; ++progress.answered) {
    const auto number = static_cast<unsigned>(random() % kKernels);
    const cukiln::JitStats before = jit.stats();
    if (code_of(jit, number) != clean[number]) {
      std::cerr << "k<" << number << "> came back wrong\n";
      ::_exit(1);
    }
    progress.from_disk += static_cast<long>(jit.stats().disk_hits - before.disk_hits);
    progress.damaged += static_cast<long>(jit.stats().damaged_entries - before.damaged_entries);
  }
}

// The file may be evicted or replaced at any moment, so errors are expected.
void damage_a_file(const fs::path& folder, std::mt19937& random) {
  std::error_code error;
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator it(folder, error); it != end(it); it.increment(error)) {
    if (it->is_regular_file(error)) files.push_back(it->path());
  }
  if (files.empty()) return;
  const fs::path& path = files[random() % files.size()];
  const auto size = fs::file_size(path, error);
  if (error || size == 0) return;
  const auto offset = random() % size;
  if (random() % 2 == 0) return fs::resize_file(path, offset, error);
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const int byte = file.seekg(static_cast<std::streamoff>(offset)).get();
  file.seekp(static_cast<std::streamoff>(offset))
      .put(static_cast<char>(byte ^ (1 << random() % 8)));
}

// False if it had already ended by itself.
bool kill_client(pid_t client) {
  int status = 0;
  ::kill(client, SIGKILL);
  ::waitpid(client, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: cache_faults FOLDER REQUESTS SEED\n";
    return 2;
  }
  const fs::path folder = fs::absolute(argv[1]) / "cache";
  fs::remove_all(folder);
  std::mt19937 random(std::stoul(argv[3]));
  const auto clean = clean_cubins();
  auto& progress = *new (::mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0)) Progress{};
  const auto start_client = [&] {
    const std::mt19937 own(random());
    const pid_t client = ::fork();
    if (client == 0) ask_forever(folder, clean, progress, own);
    return client;
  };
  std::array<pid_t, 16> clients{};
  for (pid_t& client : clients) client = start_client();

  // Faults follow the count of answers, so a slow machine sees as many as a fast one.
  bool ok = true;
  int kills = 0;
  for (long step = 5; ok && step <= std::stol(argv[2]); step += 5) {
    const auto deadline = std::chrono::steady_clock::now() + kHang;
    while (ok && progress.answered < step) {
      std::this_thread::sleep_for(1ms);
      ok = std::chrono::steady_clock::now() < deadline;
    }
    damage_a_file(folder, random);
    if (random() % 4 != 0) continue;
    pid_t& victim = clients.at(random() % clients.size());
    ok = kill_client(victim) && ok;
    victim = start_client();
    ++kills;
  }
  for (const pid_t client : clients) ok = kill_client(client) && ok;

  std::cout << progress.answered << " requests, " << progress.from_disk << " from disk, "
            << progress.damaged << " damaged entries met, " << kills
            << " kills: " << (ok ? "no wrong artifact, hang or crash\n" : "FAILED\n");
  return ok && progress.from_disk > 0 && progress.damaged > 0 ? 0 : 1;
}
