#include "runner/tune/shards.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <system_error>

#include "driver/context.hpp"
#include "runner/report/warning.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

namespace fs = std::filesystem;

// A GPU's ordinal would not name it, since each process may see other GPUs.
std::string gpu_uuid() {
  CUuuid uuid{};
  CUKILN_CU(cuDeviceGetUuid, &uuid, driver::current_device());
  std::string text;
  for (const char byte : uuid.bytes) text += formatted("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::optional<Results> handed_in(const fs::path& file) {
  const auto text = read_file(file);
  return text ? parse_t4(*text) : std::nullopt;
}

std::size_t count_within(const Space& part, const std::vector<Trial>& trials) {
  return std::count_if(trials.begin(), trials.end(), [&](const Trial& trial) {
    const auto point = part.point_of(trial.settings);
    return point && part.allows(*point);
  });
}

}  // namespace

Space part_of(const Space& space, Shard shard) {
  Space part(space.axes);
  for (auto n = shard.number - 1; n < space.allowed.size(); n += shard.count) {
    part.allowed.push_back(space.allowed[n]);
  }
  return part;
}

ShardFolder::ShardFolder(fs::path path, Shard shard, Results search)
    : path_(std::move(path)), shard_(shard), search_(std::move(search)) {
  fs::create_directory(path_);
}

fs::path ShardFolder::file_of(std::size_t number, std::string_view ending) const {
  return path_ / formatted("{:.8}.{}-of-{}.{}", search_.identity, number, shard_.count, ending);
}

fs::path ShardFolder::reopen() const {
  fs::path file = file_of(shard_.number, "unfinished");
  std::error_code never_handed_in;
  fs::rename(file_of(shard_.number, "json"), file, never_handed_in);
  return file;
}

// NFS locks only a file that is open for writing.
FileDescriptor ShardFolder::wait_for_lock(const std::string& name, bool& had_to_wait) {
  const fs::path path = path_ / (name + ".lock");
  FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot write " + path.string());
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno == EWOULDBLOCK && ::flock(file.get(), LOCK_EX) == 0) {
    had_to_wait = true;
  } else if (std::exchange(has_locks_, false)) {
    const std::string reason = std::generic_category().message(errno);
    warn(formatted("cannot lock {}: {}. Shards that share a GPU will spoil each other's times",
                   path.string(), reason));
  }
  return file;
}

FileDescriptor ShardFolder::wait_for_gpu() {
  const bool was_known = shares_gpu_;
  FileDescriptor turn = wait_for_lock(gpu_uuid(), shares_gpu_);
  if (shares_gpu_ && !was_known) {
    warn(formatted("shard {}/{} shares its GPU with another, so they take turns", shard_.number,
                   shard_.count));
  }
  return turn;
}

ShardFolder::Gathered ShardFolder::hand_in(const Space& space, std::size_t budget) {
  bool had_to_wait = false;
  merging_ = wait_for_lock("merge", had_to_wait);
  fs::rename(file_of(shard_.number, "unfinished"), file_of(shard_.number, "json"));

  Gathered gathered;
  const std::size_t total = std::min(budget, space.allowed.size());
  for (Shard one{1, shard_.count}; one.number <= std::min(one.count, total); ++one.number) {
    auto results = handed_in(file_of(one.number, "json"));
    // It may be from before the space or the budget grew.
    if (results && search_.can_resume(*results) &&
        count_within(part_of(space, one), results->trials) >= one.share_of(total)) {
      gathered.parts.push_back(std::move(*results));
    } else {
      gathered.missing.push_back(one.number);
    }
  }
  warn_of_other_gpus(gathered.missing);
  return gathered;
}

// Otherwise, on a mix of GPUs, every shard would end well and none would say why nothing merges.
void ShardFolder::warn_of_other_gpus(const std::vector<std::size_t>& missing) const {
  for (const auto& entry : fs::directory_iterator(path_)) {
    for (const auto number : missing) {
      if (!entry.path().native().ends_with(formatted(".{}-of-{}.json", number, shard_.count)))
        continue;
      if (const auto other = handed_in(entry); other && other->device != search_.device) {
        return warn(formatted(
            "shard {}/{} ran on {} and this one on {}; only results of one GPU model are merged",
            number, shard_.count, other->device, search_.device));
      }
    }
  }
}

void ShardFolder::clean_up() {
  std::error_code still_in_use;
  std::vector<fs::path> locks;
  bool has_others = false;
  for (const auto& entry : fs::directory_iterator(path_, still_in_use)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".lock")) {
      locks.push_back(entry);
    } else if (name.starts_with(formatted("{:.8}.", search_.identity)) &&
               name.ends_with(formatted("-of-{}.json", shard_.count))) {
      fs::remove(entry, still_in_use);
    } else {
      has_others = true;
    }
  }
  merging_ = {};  // NFS keeps an open file, and so the folder
  if (has_others) return;
  for (const auto& lock : locks) fs::remove(lock, still_in_use);
  fs::remove(path_, still_in_use);
}

}  // namespace cukiln::runner
