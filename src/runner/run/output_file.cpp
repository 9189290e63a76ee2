#include "runner/run/output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cukiln/error.hpp>
#include <iostream>
#include <system_error>
#include <utility>

#include "support/text.hpp"

namespace cukiln::runner {

namespace fs = std::filesystem;

namespace {

bool is_open_as(const fs::path& path, int fd) {
  struct stat named {};
  struct stat opened {};
  return ::stat(path.c_str(), &named) == 0 && ::fstat(fd, &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

}  // namespace

bool is_stream(const fs::path& path) {
  return fs::is_other(path) || is_open_as(path, STDOUT_FILENO) || is_open_as(path, STDERR_FILENO);
}

void check_output(const fs::path& path, const std::vector<fs::path>& others) {
  const auto refusal = [&](const std::string& reason) {
    return ArgumentError(formatted("cannot write {}: {}", path.string(), reason));
  };
  if (fs::is_other(path)) return;
  if (fs::is_directory(path) || !path.has_filename()) throw refusal("it is a folder");
  const auto target = fs::weakly_canonical(fs::absolute(path));
  for (const auto& other : others) {
    std::error_code unreadable;
    if (target == fs::weakly_canonical(fs::absolute(other), unreadable)) {
      throw refusal("that would overwrite " + other.string() +
                    ", which is in use; pick another name");
    }
  }
  if (::access((target.parent_path() / ".").c_str(), W_OK) != 0 ||
      (fs::exists(target) && ::access(target.c_str(), W_OK) != 0)) {
    throw refusal(std::generic_category().message(errno));
  }
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  const auto status = fs::status(path_);
  // Replacing the file behind /dev/stdout would lose a log that the shell appends to.
  if (is_open_as(path_, STDOUT_FILENO)) {
    stream_ = &std::cout;
  } else if (is_open_as(path_, STDERR_FILENO)) {
    stream_ = &std::cerr;
  } else if (fs::is_other(status)) {
    device_.open(path_, std::ios::binary);
  } else {
    file_.emplace(fs::weakly_canonical(path_),
                  fs::exists(status) ? static_cast<mode_t>(status.permissions()) : 0666);
  }
}

void OutputFile::write(std::string_view bytes) {
  if (file_) {
    file_->write(bytes);
  } else {
    *stream_ << bytes;
  }
}

void OutputFile::commit() {
  if (file_) {
    file_->commit();
  } else if (!stream_->flush()) {
    throw_errno("cannot write " + path_.string());
  }
}

void write_output(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace cukiln::runner
