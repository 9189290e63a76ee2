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

// `weakly_canonical` alone stops at a link whose target does not exist yet.
fs::path file_behind(const fs::path& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code error;
  fs::path file = fs::current_path() / path;
  for (int links = 0; links < kMostLinks && fs::is_symlink(file, error); ++links) {
    file = file.parent_path() / fs::read_symlink(file);
  }
  const fs::path canonical = fs::weakly_canonical(file, error);
  return error ? file : canonical;
}

[[noreturn]] void refuse_output(const fs::path& path, std::string_view reason) {
  throw ArgumentError(formatted("cannot write {}: {}", path.string(), reason));
}

}  // namespace

bool is_stream(const fs::path& path) {
  return fs::is_other(path) || is_open_as(path, STDOUT_FILENO) || is_open_as(path, STDERR_FILENO);
}

Paths files_among(const std::vector<InputFile>& inputs) {
  Paths files;
  for (const InputFile& input : inputs) {
    if (!input.digest.empty()) files.emplace_back(input.path);
  }
  return files;
}

void check_not_in_use(const fs::path& path, const Paths& in_use) {
  if (fs::is_other(path)) return;
  const fs::path target = file_behind(path);
  const bool exists = fs::exists(target);
  for (const auto& other : in_use) {
    std::error_code missing;
    if (exists ? fs::equivalent(target, other, missing) : target == file_behind(other)) {
      refuse_output(path, formatted("that would overwrite {}, which is in use; pick another name",
                                    other.string()));
    }
    if (exists && fs::is_directory(other, missing) &&
        target.native().starts_with((fs::canonical(other) / "").native())) {
      refuse_output(
          path, formatted("that would overwrite a file of {}; pick another name", other.string()));
    }
  }
}

void check_outputs(const Paths& outputs, Paths in_use) {
  for (const fs::path& path : outputs) {
    if (path.empty() || fs::is_other(path)) continue;
    if (fs::is_directory(path) || !path.has_filename()) refuse_output(path, "it is a folder");
    check_not_in_use(path, in_use);
    const fs::path target = file_behind(path);
    if (::access((target.parent_path() / ".").c_str(), W_OK) != 0 ||
        (fs::exists(target) && ::access(target.c_str(), W_OK) != 0)) {
      refuse_output(path, std::generic_category().message(errno));
    }
    in_use.push_back(path);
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
    file_.emplace(file_behind(path_),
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
