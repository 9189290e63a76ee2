#include "support/machine.hpp"

#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

namespace fs = std::filesystem;

// The words for "no limit", `max` and `-1`, are not numbers.
std::optional<std::uint64_t> number_in(const fs::path& file, std::size_t word = 0) {
  const std::string text = read_file(file).value_or("");
  const auto words = split(trimmed(text), ' ');
  return word < words.size() ? parse_unsigned(words[word]) : std::nullopt;
}

void apply_group_limits(const fs::path& group, Capacity& capacity) {
  bool has_limit = false;
  const auto limit_cores = [&](auto quota, auto period) {
    if (!quota || !period || *period == 0) return;
    const std::uint64_t most = capacity.quota_cores > 0 ? capacity.quota_cores : CoreSet().size();
    capacity.quota_cores =
        static_cast<unsigned>(std::clamp<std::uint64_t>((*quota + *period - 1) / *period, 1, most));
    capacity.cores = std::min(capacity.cores, capacity.quota_cores);
    has_limit = true;
  };
  limit_cores(number_in(group / "cpu.max"), number_in(group / "cpu.max", 1));
  limit_cores(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    if (const auto bytes = number_in(group / name); bytes && *bytes < capacity.memory_bytes) {
      capacity.memory_bytes = *bytes;
      has_limit = true;
    }
  }
  // Not by its path, which is the same in every container.
  if (struct stat status{}; has_limit && ::stat(group.c_str(), &status) == 0)
    capacity.group = status.st_ino;
}

CoreSet allowed_cores() {
  cpu_set_t mask;
  const bool known = ::sched_getaffinity(::getpid(), sizeof mask, &mask) == 0;
  const unsigned online = known ? 0 : std::max(std::thread::hardware_concurrency(), 1U);
  CoreSet cores;
  for (std::size_t core = 0; core < cores.size(); ++core)
    cores[core] = known ? CPU_ISSET(core, &mask) : core < online;
  return cores;
}

}  // namespace

Capacity usable_capacity(const fs::path& root) {
  Capacity capacity;
  capacity.allowed_cores = allowed_cores();
  capacity.cores = static_cast<unsigned>(capacity.allowed_cores.count());
  capacity.memory_bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::getpagesize());
  const std::string groups = read_file(root / "proc/self/cgroup").value_or("");
  for (const auto line : split(groups, '\n')) {
    const auto fields = split(line, ':');  // id:controllers:path
    if (fields.size() < 3) continue;
    // A limit on any group above ours binds us too.
    fs::path group = root / "sys/fs/cgroup" / fields[1];
    apply_group_limits(group, capacity);
    for (const auto& step : fs::path(fields[2]).relative_path()) {
      apply_group_limits(group /= step, capacity);
    }
  }
  capacity.group ^= digest_of(read_file(root / "proc/sys/kernel/random/boot_id").value_or("")).low;
  return capacity;
}

}  // namespace cukiln
