#include "worker/header_files.hpp"

#include <cukiln/error.hpp>
#include <set>
#include <utility>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::shared_ptr<const FileContent> content_of(std::optional<std::string> bytes,
                                              std::uint64_t stamp) {
  if (!bytes) return nullptr;
  auto content = std::make_shared<FileContent>();
  content->digest = digest_of(*bytes);
  content->stamp = stamp;
  try {
    checked_text(*bytes, "this header");
  } catch (const ArgumentError& error) {
    // NVRTC would take UTF-16 for an empty file.
    content->complaint = formatted("#error {}\n", error.what());
  }
  content->bytes = std::move(*bytes);
  return content;
}

}  // namespace

std::string_view FileContent::text() const {
  if (!complaint.empty()) return complaint;
  return std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

HeaderFiles::HeaderFiles(const Order& order, ToolkitFiles& toolkit)
    : roots_(order.recipe, order.toolchain), toolkit_(toolkit) {
  for (const auto& file : order.snapshot) snapshot_.emplace(file.path, file.bytes);
}

std::optional<std::string_view> HeaderFiles::read(const std::string& path) {
  if (!path.starts_with('/') || path.ends_with('/')) return std::nullopt;
  const auto [file, is_new] = files_.try_emplace(path);
  if (is_new) file->second = load(path);
  return file->second ? std::optional(file->second->text()) : std::nullopt;
}

std::shared_ptr<const FileContent> HeaderFiles::load(const std::string& path) {
  if (!is_toolkit(path)) {
    const auto* known = find_seen(snapshot_, path);
    return content_of(known != nullptr ? *known : read_input(path), 0);
  }
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return nullptr;
  auto& kept = toolkit_[path];
  if (!kept || kept->stamp == 0 || kept->stamp != stamp_of(status)) {
    std::uint64_t stamp = 0;
    auto bytes = read_input(path, &stamp);
    kept = content_of(std::move(bytes), stamp);
  }
  return kept;
}

std::vector<std::string_view> HeaderFiles::user_texts() const {
  std::vector<std::string_view> texts;
  for (const auto& [path, content] : files_) {
    if (content && !is_toolkit(path)) texts.push_back(content->text());
  }
  return texts;
}

void HeaderFiles::report(std::vector<Dependency>& inputs, std::vector<SeenFile>& user_files) const {
  std::map<std::string, bool> folders;
  std::set<std::string> missing;
  for (const auto& [full_path, content] : files_) {
    const std::string path = content ? full_path : first_missing_part(full_path, folders);
    if (!content && !missing.insert(path).second) continue;
    Dependency& input = inputs.emplace_back();
    input.root = roots_.root_of(full_path);
    input.path = path.substr(input.root == Roots::kNone ? 0 : roots_.folders()[input.root].size());
    if (content) {
      input.content = content->digest;
      input.stamp = content->stamp;
    }
    if (!roots_.is_toolkit(input.root)) {
      user_files.push_back({path, content ? std::optional(content->bytes) : std::nullopt});
    }
  }
}

// CUB's headers fail 700 look-ups in each include folder, but within a handful of missing folders.
std::string HeaderFiles::first_missing_part(const std::string& path,
                                            std::map<std::string, bool>& folders) const {
  const std::uint32_t root = roots_.root_of(path);
  const std::size_t start = root == Roots::kNone ? 1 : roots_.folders()[root].size();
  for (auto slash = path.find('/', start); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    std::string folder = path.substr(0, slash + 1);
    const auto [known, is_new] = folders.try_emplace(folder);
    if (is_new) {
      // A folder that has gone since the snapshot still holds the snapshot's files.
      const auto inside = snapshot_.upper_bound(folder);
      known->second =
          find_seen(snapshot_, folder) == nullptr &&
          (read_input(folder) || (inside != snapshot_.end() && inside->first.starts_with(folder)));
    }
    if (!known->second) return folder;
  }
  return path;
}

}  // namespace cukiln::compile
