#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace cukiln {

/// The largest source or job file.
constexpr std::size_t kMaxTextBytes = std::size_t{16} << 20;

class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int fd) : fd_(fd) {}
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// Throws `std::system_error` for `errno`.
[[noreturn]] void throw_errno(const std::string& what);

/// Reads to the end, or until it has more than `limit` bytes. On an error, nothing, with `errno`.
std::optional<std::string> read_all(int fd, std::size_t limit = std::string::npos);
std::optional<std::string> read_file(const std::string& path,
                                     std::size_t limit = std::string::npos);

/// Throws `ArgumentError` if the file can't be read, or has more than `limit` bytes. A regular file
/// is refused by its size, unread. If the file does not start with `magic`, only that many bytes
/// are read and returned, for the caller's parser to refuse.
std::string read_users_file(const std::filesystem::path& path, std::size_t limit,
                            std::string_view magic = {});

/// Drops a UTF-8 byte-order mark. Throws `ArgumentError`, naming `name`, for UTF-16, a NUL byte,
/// or more than `kMaxTextBytes`.
std::string checked_text(std::string bytes, std::string_view name);
/// `checked_text` of a user's file. Throws `ArgumentError` if it can't be read.
std::string read_text_file(const std::filesystem::path& path);

/// A file that appears whole at `commit`, or not at all. Throws `std::system_error`.
/// Until then it is `path` with `kTemporaryMark` and a random number after it.
class AtomicFile {
 public:
  static constexpr std::string_view kTemporaryMark = ".tmp-";

  explicit AtomicFile(std::filesystem::path path, mode_t mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::string temporary_;
  FileDescriptor file_;
};

void write_atomically(const std::filesystem::path& path, std::string_view bytes,
                      mode_t mode = 0666);

}  // namespace cukiln
