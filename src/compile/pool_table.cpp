#include "compile/pool_table.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <type_traits>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

static_assert(std::is_trivially_copyable_v<PoolUse> && sizeof(PoolUse) == 200,
              "another layout needs another file name");

constexpr std::size_t kMaxPools = 1024;
// Idle workers have ended by then. Such a row may be a dead process's, whose fork has the lock.
constexpr std::chrono::seconds kMaxRowAge(70);

off_t offset_of_row(std::size_t row) { return static_cast<off_t>(row * sizeof(PoolUse)); }

struct flock row_lock(short type, std::size_t row) {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = offset_of_row(row);
  range.l_len = 1;
  return range;
}

// Anyone can make a file or a link of that name in /tmp.
FileDescriptor open_private_file(const std::filesystem::path& path) {
  const FileDescriptor file(
      ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != ::geteuid() || status.st_nlink != 1 || (status.st_mode & 077) != 0) {
    return {};
  }
  // What a host prints to a standard stream that it has closed must not reach the file.
  return FileDescriptor(::fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

}  // namespace

std::filesystem::path PoolTable::default_path() {
  return formatted("/tmp/cukiln-{}.pools1", ::geteuid());
}

PoolTable::PoolTable(const std::filesystem::path& path) : file_(open_private_file(path)) {
  for (; file_ && row_ < kMaxPools; ++row_) {
    struct flock range = row_lock(F_WRLCK, row_);
    if (::fcntl(file_.get(), F_OFD_SETLK, &range) == 0) return;
    if (errno != EAGAIN && errno != EACCES) break;
  }
  file_ = {};
}

// Closing would leave the lock to any forked child.
PoolTable::~PoolTable() {
  struct flock range = row_lock(F_UNLCK, row_);
  if (file_) ::fcntl(file_.get(), F_OFD_SETLK, &range);
}

void PoolTable::write(const PoolUse& use) const {
  [[maybe_unused]] const auto written =
      ::pwrite(file_.get(), &use, sizeof use, offset_of_row(row_));
}

std::vector<PoolUse> PoolTable::others(std::uint64_t group) const {
  const off_t size =
      std::clamp<off_t>(::lseek(file_.get(), 0, SEEK_END), 0, offset_of_row(kMaxPools));
  std::vector<PoolUse> rows(static_cast<std::size_t>(size) / sizeof(PoolUse));
  if (::pread(file_.get(), rows.data(), rows.size() * sizeof(PoolUse), 0) <= 0) return {};

  const auto now = std::chrono::steady_clock::now();
  std::vector<PoolUse> found;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    PoolUse& use = rows[row];
    if (row == row_ || use.group != group || use.allowed_cores.none() ||
        use.written < now - kMaxRowAge || use.written > now + kMaxSilence) {
      continue;
    }
    struct flock range = row_lock(F_WRLCK, row);
    if (::fcntl(file_.get(), F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK) continue;
    if (use.written < now - kMaxSilence) {
      use.running = use.running_awaited = use.waiting = use.waiting_awaited = 0;
      use.expected_bytes = use.resident_bytes;
    }
    found.push_back(use);
  }
  return found;
}

}  // namespace cukiln::compile
