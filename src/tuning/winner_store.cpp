#include "tuning/winner_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cukiln/error.hpp>
#include <thread>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::tuning {
namespace {

// The winners' file is replaced, so it can't be the lock, and a user's script may hold a lock on
// the job. So the lock is a file of its own, which exists only while it is held.
class WinnersLock {
 public:
  explicit WinnersLock(std::string path) : path_(std::move(path)) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    while (!try_lock()) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw ArgumentError(formatted("another process keeps {} locked", path_));
      }
      std::this_thread::sleep_for(5ms);
    }
  }
  WinnersLock(const WinnersLock&) = delete;
  WinnersLock& operator=(const WinnersLock&) = delete;
  ~WinnersLock() {
    if (::lseek(file_.get(), 0, SEEK_END) == 0) ::unlink(path_.c_str());  // or it is not ours
  }

  Locking locking() const { return locking_; }

 private:
  // False if it is worth trying again.
  bool try_lock() {
    file_ = FileDescriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file_) throw_errno("cannot write " + path_);
    struct flock whole {};
    whole.l_type = F_WRLCK;
    if (::fcntl(file_.get(), F_OFD_SETLK, &whole) != 0) {
      if (errno == EAGAIN || errno == EACCES || errno == ESTALE) return false;
      locking_ = Locking::unsupported;
      return true;
    }
    // The last holder may have removed the file after we opened it.
    struct stat opened {};
    struct stat named {};
    return ::fstat(file_.get(), &opened) == 0 && ::stat(path_.c_str(), &named) == 0 &&
           opened.st_ino == named.st_ino;
  }

  std::string path_;
  FileDescriptor file_;
  Locking locking_ = Locking::held;
};

}  // namespace

WinnerChange apply_outcome(const SearchOutcome& outcome, std::vector<Winner>& winners,
                           const std::function<bool(const Winner&)>& is_current) {
  const auto earlier = std::find_if(winners.begin(), winners.end(), [&](const Winner& winner) {
    return winner.gpu == outcome.gpu && winner.problem == outcome.problem;
  });
  if (earlier == winners.end()) {
    if (!outcome.winner) return WinnerChange::none;
    winners.push_back(*outcome.winner);
    return WinnerChange::stored;
  }
  const bool is_overruled = !outcome.is_partial || outcome.rejected.contains(earlier->best);
  if (!outcome.winner) {
    if (!is_overruled) return WinnerChange::none;
    winners.erase(earlier);
    return WinnerChange::removed;
  }
  if (!is_overruled && earlier->time_ms <= outcome.winner->time_ms && is_current(*earlier)) {
    return WinnerChange::kept_earlier;
  }
  *earlier = *outcome.winner;
  return WinnerChange::stored;
}

Locking update_winners(const std::filesystem::path& file,
                       const std::function<void(std::vector<Winner>&)>& edit) {
  const std::filesystem::path target = std::filesystem::weakly_canonical(file);
  const WinnersLock lock(target.string() + ".writing");
  std::vector<Winner> winners = read_winners(file);
  const std::string before = text_of(winners);
  edit(winners);
  if (const std::string after = text_of(winners); after != before) {
    const auto status = std::filesystem::status(target);
    write_atomically(target, after,
                     exists(status) ? static_cast<mode_t>(status.permissions()) : 0666);
  }
  return lock.locking();
}

}  // namespace cukiln::tuning
