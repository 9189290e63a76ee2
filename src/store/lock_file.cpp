#include "store/lock_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <thread>

namespace cukiln::store {
namespace {

// The file holds the count and its complement. The other locks lie past its end.
using UsageRecord = std::array<std::uint64_t, 2>;
constexpr off_t kEvictionByte = sizeof(UsageRecord);
constexpr off_t kFirstKeyByte = kEvictionByte + 1;

}  // namespace

LockFile::LockFile(const std::filesystem::path& root, mode_t mode) : owner_(::getpid()) {
  const auto path = root / "cukiln.lock";
  file_ = FileDescriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode));
  if (!file_) throw_errno("cannot write " + path.string());
  ::fchmod(file_.get(), mode);
}

LockFile::~LockFile() {
  // Closing is not enough: a fork shares the description, and would keep the locks alive.
  if (file_ && owner_ == ::getpid()) set_lock(F_UNLCK, 0, 0);
}

bool LockFile::set_lock(short type, off_t start, off_t length) const {
  struct flock range {};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = start;
  range.l_len = length;
  return ::fcntl(file_.get(), F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool LockFile::try_take(const Digest& key) {
  return set_lock(F_WRLCK, kFirstKeyByte + static_cast<off_t>(key.low >> 2));
}

bool LockFile::try_lock_eviction() const { return set_lock(F_WRLCK, kEvictionByte); }

LockFile::Usage LockFile::update_usage(const std::function<Usage(Usage)>& update) const {
  // If the holder is stuck, go on without the lock: the next scan corrects any lost update.
  for (int tries = 0; !set_lock(F_WRLCK, 0, sizeof(UsageRecord)) && tries < 2000; ++tries) {
    std::this_thread::sleep_for(std::chrono::microseconds(250));
  }
  UsageRecord record{};
  const bool intact = ::pread(file_.get(), record.data(), sizeof record, 0) == sizeof record &&
                      record[0] == ~record[1];
  Usage usage = update(intact ? Usage(record[0]) : std::nullopt);
  if (usage) {
    record = {*usage, ~*usage};
    if (::pwrite(file_.get(), record.data(), sizeof record, 0) != sizeof record) usage.reset();
  }
  set_lock(F_UNLCK, 0, sizeof(UsageRecord));
  return usage;
}

}  // namespace cukiln::store
