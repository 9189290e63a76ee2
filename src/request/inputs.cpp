#include "request/inputs.hpp"

#include <fcntl.h>

#include <cerrno>
#include <ctime>
#include <system_error>

#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {

Roots::Roots(const Recipe& recipe, const Toolchain& toolchain)
    : folders_(toolchain.include_dirs), toolkit_count_(folders_.size()) {
  const auto add_folder_of = [&](const auto& source) {
    if (source.is_file) folders_.push_back(source.name.substr(0, source.name.rfind('/')));
  };
  add_folder_of(recipe);
  for (const Linked& linked : recipe.links) {
    if (linked.format == Linked::Format::cuda) add_folder_of(linked);
  }
  folders_.insert(folders_.end(), recipe.include_dirs.begin(), recipe.include_dirs.end());
  for (auto& folder : folders_) {
    if (!folder.ends_with('/')) folder += '/';
  }
}

std::uint32_t Roots::root_of(std::string_view path) const {
  for (std::uint32_t root = 0; root < folders_.size(); ++root) {
    if (path.starts_with(folders_[root])) return root;
  }
  return kNone;
}

std::string Roots::nesting() const {
  std::string bytes = encode(toolkit_count_, folders_.size());
  for (const auto& inner : folders_) {
    for (const auto& outer : folders_) {
      bytes += inner.starts_with(outer) ? encode(true, inner.substr(outer.size())) : encode(false);
    }
  }
  return bytes;
}

const std::optional<std::string>* find_seen(const SeenFiles& files, std::string_view path) {
  for (auto part = path; !part.empty();) {
    const auto found = files.find(part);
    if (found != files.end() && (part == path || !found->second)) return &found->second;
    part = part.substr(0, part.substr(0, part.size() - 1).rfind('/') + 1);
  }
  return nullptr;
}

std::uint64_t stamp_of(const struct stat& status) {
  constexpr std::time_t kCoarsestClockSeconds = 2;
  if (std::time(nullptr) - status.st_ctim.tv_sec <= kCoarsestClockSeconds) return 0;
  return digest_of(encode(status.st_ino, status.st_size, status.st_mtim.tv_sec,
                          status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec))
      .low;
}

bool has_stamp(const std::string& path, std::uint64_t stamp) {
  struct stat status {};
  return stamp != 0 && ::stat(path.c_str(), &status) == 0 && stamp_of(status) == stamp;
}

Digest file_identity(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0) return {status.st_dev, status.st_ino};
  return digest_of(std::filesystem::path(path).lexically_normal().native());  // only in a snapshot
}

std::optional<std::string> read_input(const std::string& path, std::uint64_t* stamp) {
  const auto after_failure = [&]() -> std::optional<std::string> {
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    const std::string reason = std::generic_category().message(errno);
    throw UnreadableInput(formatted("cannot read {}: {}", path, reason));
  };
  struct stat status {};
  if (path.ends_with('/')) return ::stat(path.c_str(), &status) == 0 ? "" : after_failure();
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file || ::fstat(file.get(), &status) != 0) return after_failure();
  if (S_ISDIR(status.st_mode)) return std::nullopt;
  if (!S_ISREG(status.st_mode)) {
    throw UnreadableInput(formatted("cannot read {}: it is not a regular file", path));
  }
  if (stamp != nullptr) *stamp = stamp_of(status);
  if (auto bytes = read_all(file.get(), kMaxTextBytes)) return bytes;
  return after_failure();
}

}  // namespace cukiln::compile
