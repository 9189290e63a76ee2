#include "cache/snapshot.hpp"

#include <utility>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::size_t kMaxAdopted = 1024;

// Checks that the inputs which were one file still are, and that no others have become one.
class LinkCheck {
 public:
  std::optional<std::string> why_changed(const std::string& path, std::uint32_t file_number) {
    const std::string& was = first_by_number_.try_emplace(file_number, path).first->second;
    const std::string& is = first_by_identity_.try_emplace(file_identity(path), path).first->second;
    if (was == is) return std::nullopt;
    if (was != path) return formatted("{} is no longer the same file as {}", path, was);
    return formatted("{} is now the same file as {}", path, is);
  }

 private:
  std::map<std::uint32_t, std::string> first_by_number_;
  std::map<Digest, std::string> first_by_identity_;
};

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
  try {
    return check_inputs(artifact, roots);
  } catch (const UnreadableInput& error) {
    return error.what();  // if the file is still needed, the compile fails with this reason
  }
}

std::optional<std::string> Snapshot::check_inputs(const Artifact& artifact, const Roots& roots) {
  std::vector<SeenFile> seen;
  LinkCheck links;
  std::string path;
  for (const Dependency& input : artifact.inputs) {
    path.clear();
    if (input.root != Roots::kNone) path += roots.folders().at(input.root);
    path += input.path;
    if (!has_stamp(path, input.stamp)) {
      const bool is_toolkit = roots.is_toolkit(input.root);
      auto bytes = is_toolkit ? read_input(path) : bytes_of(path);
      if (bytes && !input.content) return formatted("{} has appeared", path);
      if (!bytes && input.content) return formatted("{} is gone", path);
      if (bytes && digest_of(*bytes) != input.content) return formatted("{} has changed", path);
      if (!is_toolkit) seen.push_back({path, std::move(bytes)});
    }
    if (input.file_number == 0) continue;
    if (auto reason = links.why_changed(path, input.file_number)) return reason;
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
  for (auto& file : files) {
    if (files_.contains(file.path)) continue;
    note(file);
    files_.emplace(std::move(file.path), std::move(file.bytes));
  }
  if (adopted_.size() >= kMaxAdopted) adopted_.clear();
  adopted_.insert(artifact.id);
  return true;
}

void Snapshot::note_failure(const std::vector<SeenFile>& files) {
  const std::lock_guard lock(mutex_);
  for (const auto& file : files) {
    if (find_seen(files_, file.path) == nullptr) note(file);
  }
}

// This replaces what a failed compile saw of the file, and of a folder above it that was missing.
void Snapshot::note(const SeenFile& file) {
  for (auto slash = file.path.find('/'); slash < file.path.size() - 1;
       slash = file.path.find('/', slash + 1)) {
    const std::string folder = file.path.substr(0, slash + 1);
    if (!files_.contains(folder)) digests_.erase(folder);
  }
  digests_[file.path] = file.bytes ? std::optional(digest_of(*file.bytes)) : std::nullopt;
}

Snapshot::Digests Snapshot::digests() const {
  const std::lock_guard lock(mutex_);
  return digests_;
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
