#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cukiln/error.hpp>
#include <random>
#include <system_error>

#include "support/text.hpp"

namespace cukiln {
namespace {

// Appends until the end of the file, or until `bytes` has more than `limit`. False on an error.
bool read_into(std::string& bytes, int fd, std::size_t limit) {
  struct stat status {};
  if (::fstat(fd, &status) != 0) return false;
  std::size_t size = bytes.size();
  bytes.resize(std::max(size, std::min(static_cast<std::size_t>(status.st_size), limit) + 1));
  while (size <= limit) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size + 4096, limit) + 1);
    const ssize_t count = TEMP_FAILURE_RETRY(::read(fd, &bytes[size], bytes.size() - size));
    if (count < 0) return false;
    if (count == 0) break;
    size += static_cast<std::size_t>(count);
  }
  bytes.resize(size);
  return true;
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (fd_ < 0) return;
  const int saved = errno;
  ::close(fd_);
  errno = saved;
}

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

std::optional<std::string> read_all(int fd, std::size_t limit) {
  std::string bytes;
  if (!read_into(bytes, fd, limit)) return std::nullopt;
  return bytes;
}

std::optional<std::string> read_file(const std::string& path, std::size_t limit) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? read_all(file.get(), limit) : std::nullopt;
}

std::string checked_text(std::string bytes, std::string_view name) {
  if (bytes.size() > kMaxTextBytes) {
    throw ArgumentError(
        formatted("{} is larger than the limit of {}", name, readable_size(kMaxTextBytes)));
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw ArgumentError(formatted("{} is UTF-16; save it as UTF-8", name));
  }
  if (const auto nul = bytes.find('\0'); nul != std::string::npos) {
    const auto line = 1 + std::count(bytes.data(), bytes.data() + nul, '\n');
    throw ArgumentError(formatted(
        "{} has a NUL byte on line {}, so it is binary or UTF-16; save it as UTF-8", name, line));
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::string read_users_file(const std::filesystem::path& path, std::size_t limit,
                            std::string_view magic) {
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const auto reason = std::generic_category().message(errno);
    throw ArgumentError(formatted("cannot read {}: {}", path.string(), reason));
  };
  const auto check_size = [&](std::size_t size) {
    if (size <= limit) return;
    throw ArgumentError(formatted("{} is larger than {}", path.string(), readable_size(limit)));
  };
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  require(file && ::fstat(file.get(), &status) == 0);
  if (S_ISREG(status.st_mode)) check_size(static_cast<std::size_t>(status.st_size));

  std::string bytes;
  if (!magic.empty()) require(read_into(bytes, file.get(), magic.size() - 1));
  if (bytes != magic) return bytes;
  require(read_into(bytes, file.get(), limit));
  check_size(bytes.size());
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path) {
  return checked_text(read_users_file(path, kMaxTextBytes), path.string());
}

AtomicFile::AtomicFile(std::filesystem::path path, mode_t mode)
    : path_(std::move(path)),
      temporary_(formatted("{}{}{:08x}", path_.string(), kTemporaryMark, std::random_device{}())),
      file_(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) {
  if (!file_) throw_errno("cannot write " + path_.string());
}

AtomicFile::~AtomicFile() {
  if (file_) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file_.get(), bytes.data(), bytes.size()));
    if (count < 0) throw_errno("cannot write " + path_.string());
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void AtomicFile::commit() {
  // NFS sends the data, and reports a full disk, when any descriptor of the file is closed.
  if (::close(::fcntl(file_.get(), F_DUPFD_CLOEXEC, 0)) != 0 ||
      std::rename(temporary_.c_str(), path_.c_str()) != 0) {
    throw_errno("cannot write " + path_.string());
  }
  file_ = {};
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes, mode_t mode) {
  AtomicFile file(path, mode);
  file.write(bytes);
  file.commit();
}

}  // namespace cukiln
