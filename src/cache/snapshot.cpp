#include "cache/snapshot.hpp"

#include <utility>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::size_t kMaxAdopted = 1024;

bool has_stamp(const std::string& path, std::uint64_t stamp) {
  struct stat status {};
  return stamp != 0 && ::stat(path.c_str(), &status) == 0 && stamp_of(status) == stamp;
}

}  // namespace

std::optional<std::string> Snapshot::why_stale(const Artifact& artifact, const Roots& roots) {
  if (const std::lock_guard lock(mutex_); adopted_.contains(artifact.id)) return std::nullopt;
  if (!artifact.is_reproducible) return "its inputs are not known";
  for (std::size_t root = 0; root < artifact.anchors.size(); ++root) {
    const Anchor& anchor = artifact.anchors[root];
    if (anchor.is_fixed && anchor.folder != roots.folders().at(root)) {
      return formatted("it depends on the path {}", anchor.folder);
    }
  }

  std::vector<SeenFile> seen;
  std::string path;
  for (const Dependency& input : artifact.inputs) {
    path.clear();
    if (input.root != Roots::kNone) path += roots.folders().at(input.root);
    path += input.path;
    if (has_stamp(path, input.stamp)) continue;
    const bool is_toolkit = roots.is_toolkit(input.root);
    auto bytes = is_toolkit ? read_input(path) : bytes_of(path);
    if (bytes && !input.content) return formatted("{} has appeared", path);
    if (!bytes && input.content) return formatted("{} is gone", path);
    if (bytes && digest_of(*bytes) != input.content) return formatted("{} has changed", path);
    if (!is_toolkit) seen.push_back({path, std::move(bytes)});
  }
  if (!adopt(artifact, std::move(seen))) return "a header changed while it was checked";
  return std::nullopt;
}

bool Snapshot::adopt(const Artifact& artifact, std::vector<SeenFile> files) {
  const std::lock_guard lock(mutex_);
  for (const auto& file : files) {
    const auto* known = find_seen(files_, file.path);
    if (known != nullptr && *known != file.bytes) return false;
  }
  for (auto& file : files) files_.try_emplace(std::move(file.path), std::move(file.bytes));
  if (adopted_.size() >= kMaxAdopted) adopted_.clear();
  adopted_.insert(artifact.id);
  return true;
}

std::vector<SeenFile> Snapshot::files() const {
  const std::lock_guard lock(mutex_);
  std::vector<SeenFile> files;
  files.reserve(files_.size());
  for (const auto& [path, bytes] : files_) files.push_back({path, bytes});
  return files;
}

std::optional<std::string> Snapshot::bytes_of(const std::string& path) const {
  if (const std::lock_guard lock(mutex_); const auto* known = find_seen(files_, path))
    return *known;
  return read_input(path);
}

}  // namespace cukiln::compile
