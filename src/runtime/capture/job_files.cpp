#include "runtime/capture/job_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "support/files.hpp"
#include "support/npy_header.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

namespace fs = std::filesystem;

/// False if something has that name already.
bool make_private_folder(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) == 0) return true;
  if (errno != EEXIST) throw_errno("cannot make the folder " + path.string());
  return false;
}

void make_private_folders(const fs::path& path) {
  if (fs::is_directory(path)) return;
  make_private_folders(path.parent_path());
  make_private_folder(path);
}

void write_new_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) throw_errno("cannot create " + path.string());
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = ::write(file.get(), rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (const int error = errno; error != EINTR) {
        ::unlink(path.c_str());
        errno = error;
        throw_errno("cannot write " + path.string());
      }
    }
  }
}

}  // namespace

JobFiles::JobFiles(const fs::path& folder, const std::string& stem) {
  const fs::path base = folder.empty() ? fs::current_path() : fs::absolute(folder);
  make_private_folders(base);
  // Making the folder reserves the name against other threads and processes.
  for (int number = 1;; ++number) {
    const std::string name = number == 1 ? stem : formatted("{}-{}", stem, number);
    job_ = base / (name + ".json");
    files_ = base / (name + ".files");
    if (!fs::exists(fs::symlink_status(job_)) && make_private_folder(files_)) return;
  }
}

JobFiles::~JobFiles() {
  std::error_code ignored;
  if (!is_written_) fs::remove_all(files_, ignored);
}

std::string JobFiles::add_folder(const fs::path& name) const {
  make_private_folders(files_ / name);
  return files_.filename() / name;
}

std::string JobFiles::add_file(const fs::path& name,
                               std::initializer_list<std::string_view> parts) const {
  add_folder(name.parent_path());
  write_new_file(files_ / name, parts);
  return files_.filename() / name;
}

std::string JobFiles::add_link(const fs::path& name, const fs::path& earlier) const {
  add_folder(name.parent_path());
  fs::create_hard_link(files_ / earlier, files_ / name);
  return files_.filename() / name;
}

std::string JobFiles::add_array(const std::string& name, Scalar dtype,
                                const std::optional<std::vector<std::int64_t>>& shape,
                                std::string_view bytes) const {
  const std::size_t size = scalar_size(dtype);
  const std::size_t count = (bytes.size() + size - 1) / size;
  const std::vector flat{static_cast<std::int64_t>(count)};
  return add_file(name + ".npy", {npy_header(dtype, shape.value_or(flat)), bytes,
                                  std::string(count * size - bytes.size(), '\0')});
}

fs::path JobFiles::write_job(std::string_view json) {
  write_new_file(job_, {json, "\n"});
  is_written_ = true;
  return job_;
}

}  // namespace cukiln::capturing
