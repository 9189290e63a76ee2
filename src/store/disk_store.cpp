#include "store/disk_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include "store/folder.hpp"

namespace cukiln::store {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kFileBits = 0666;

// The mode is set afterwards because a user's umask must not lock others out of a shared folder.
void make_folders(const fs::path& folder, mode_t mode) {
  if (fs::exists(folder)) return;
  make_folders(folder.parent_path(), mode);
  if (::mkdir(folder.c_str(), mode) == 0) {
    ::chmod(folder.c_str(), mode);
  } else if (errno != EEXIST) {
    throw_errno("cannot create " + folder.string());
  }
}

void publish(const fs::path& path, std::string_view bytes, mode_t folder_mode) {
  make_folders(path.parent_path(), folder_mode);
  write_atomically(path, bytes, folder_mode & kFileBits);
  ::chmod(path.c_str(), folder_mode & kFileBits);
}

// False if the holder seems to be stopped.
bool wait_for_turn(LockFile& lock, const Digest& key) {
  for (int tries = 0; tries < 3000; ++tries) {
    if (lock.try_take(key)) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

// Returns the bytes that the folder holds.
std::uint64_t set_modes_within(const fs::path& folder, mode_t folder_mode) {
  std::uint64_t bytes = 0;
  for (const auto& item : fs::recursive_directory_iterator(folder)) {
    ::chmod(item.path().c_str(), item.is_directory() ? folder_mode : folder_mode & kFileBits);
    if (!item.is_directory()) bytes += item.file_size();
  }
  return bytes;
}

}  // namespace

DiskStore::DiskStore(DiskOptions options, const Logger& log)
    : options_(std::move(options)), log_(log) {}

Lookup DiskStore::get(const Digest& key) const {
  if (!is_trusted()) return {};
  const auto path = entry_path(options_.folder, key);
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
  if (!file) return {};
  Lookup lookup = unseal(key, read_all(file.get()).value_or(""));
  if (lookup.status == Status::found) ::futimens(file.get(), nullptr);  // its time of last use
  return lookup;
}

void DiskStore::put(const Digest& key, std::string_view payload) const try {
  if (!is_trusted() || payload.size() >= options_.max_bytes) return;
  const mode_t mode = make_root();
  const LockFile lock(options_.folder, mode & kFileBits);
  const std::string entry = seal(key, payload);
  publish(entry_path(options_.folder, key), entry, mode);
  add_usage(lock, entry.size());
} catch (const std::system_error& error) {
  // Another process may evict or clear a file that is still being written.
  if (error.code() != std::errc::no_such_file_or_directory) warn_once(error.what());
}

std::unique_ptr<Turns> DiskStore::turns() const try {
  if (!is_trusted()) return nullptr;
  return std::make_unique<LockFile>(options_.folder, make_root() & kFileBits);
} catch (const std::system_error& error) {
  warn_once(error.what());
  return nullptr;
}

std::optional<fs::path> DiskStore::keep_source(const Digest& key,
                                               const std::vector<Header>& files) const try {
  if (!is_trusted()) return std::nullopt;
  const mode_t mode = make_root();
  const fs::path folder = source_path(options_.folder, key);
  std::uint64_t written = 0;
  for (const auto& file : files) {
    const fs::path name = fs::path(file.name).lexically_normal();
    if (name.is_absolute() || *name.begin() == "..") continue;
    if (read_file(folder / name) == file.code) continue;
    publish(folder / name, file.code, mode);
    written += file.code.size();
  }
  ::utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);
  if (written > 0) add_usage(LockFile(options_.folder, mode & kFileBits), written);
  return folder;
} catch (const std::system_error& error) {
  warn_once(error.what());
  return std::nullopt;
}

void DiskStore::keep_headers(const Digest& key, const std::function<bool()>& is_intact,
                             const std::function<void(const fs::path&)>& fill) const {
  const mode_t mode = make_root();  // first, or another user could make it after the check
  if (!is_trusted()) throw std::runtime_error("another user owns it, or anyone can write to it");
  LockFile lock(options_.folder, mode & kFileBits);
  const bool has_turn = wait_for_turn(lock, key);
  if (is_intact()) return;

  const fs::path folder = headers_path(options_.folder, key);
  const std::string prefix = folder.string().append(AtomicFile::kTemporaryMark);
  make_folders(folder.parent_path(), mode);
  std::error_code ignored;
  for (const auto& item : fs::directory_iterator(folder.parent_path())) {
    // A process that was killed left it.
    if (has_turn && item.path().native().starts_with(prefix)) fs::remove_all(item.path(), ignored);
  }
  std::string unfinished = prefix + "XXXXXX";
  if (::mkdtemp(unfinished.data()) == nullptr) throw_errno("cannot create " + unfinished);
  try {
    ::chmod(unfinished.c_str(), mode);
    fill(unfinished);
    const std::uint64_t bytes = set_modes_within(unfinished, mode);
    fs::remove_all(folder);
    fs::rename(unfinished, folder);
    add_usage(lock, bytes);
  } catch (...) {
    fs::remove_all(unfinished, ignored);
    throw;
  }
}

bool DiskStore::is_trusted() const {
  if (options_.folder.empty()) {
    warn_once("none of CUKILN_CACHE_DIR, XDG_CACHE_HOME and HOME is set");
    return false;
  }
  struct stat status {};
  if (!options_.is_default || ::stat(options_.folder.c_str(), &status) != 0) return true;
  if (status.st_uid == ::geteuid() && (status.st_mode & S_IWOTH) == 0) return true;
  warn_once(
      formatted("another user owns {}, or anyone can write to it; to share it on purpose, "
                "name it in CUKILN_CACHE_DIR",
                options_.folder.string()));
  return false;
}

// Returns the mode for what goes inside: the root's own, so that a folder made for a group stays
// shared, but never writable by all.
mode_t DiskStore::make_root() const {
  make_folders(options_.folder, 0700);
  return static_cast<mode_t>(fs::status(options_.folder).permissions()) & (S_ISGID | 0775);
}

void DiskStore::add_usage(const LockFile& lock, std::uint64_t bytes) const {
  const auto usage = lock.update_usage([&](auto old) { return old ? *old + bytes : old; });
  if (usage && *usage <= options_.max_bytes) return;
  if (lock.try_lock_eviction()) evict(lock);
}

// The only scan. It frees a fifth of the budget, so that many stores pass before the next one.
void DiskStore::evict(const LockFile& lock) const {
  const auto before = lock.update_usage([](auto old) { return old.value_or(0); }).value_or(0);
  auto files = list_files(options_.folder);
  std::uint64_t total = 0;
  for (const auto& file : files) total += file.bytes;
  std::ranges::sort(files, {}, &StoredFile::last_used_ns);
  for (const auto& file : files) {
    if (total <= options_.max_bytes / 5 * 4) break;
    if (remove_file(file)) total -= file.bytes;
  }
  // Keep what others added during the scan.
  lock.update_usage([&](auto now) { return total + std::max(now.value_or(0), before) - before; });
  log_.debug("scanned the disk cache, which now holds {}", readable_size(total));
}

void DiskStore::warn_once(std::string_view reason) const {
  if (!warned_.exchange(true)) log_.warn(formatted("not caching on disk: {}", reason));
}

}  // namespace cukiln::store
