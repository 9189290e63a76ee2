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
    content->error_directive = formatted("#error {}\n", error.what());
  }
  content->bytes = std::move(*bytes);
  return content;
}

}  // namespace

std::string_view FileContent::text() const {
  if (!error_directive.empty()) return error_directive;
  return std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

HeaderFiles::HeaderFiles(const Order& order, ToolkitFiles& toolkit)
    : roots_(order.recipe, order.toolchain), toolkit_(toolkit) {
  for (const auto& file : order.snapshot) snapshot_.emplace(file.path, file.bytes);
}

std::optional<std::string_view> HeaderFiles::read(const std::string& path) {
  if (!path.starts_with('/') || path.ends_with('/')) return std::nullopt;
  const auto [found, is_new] = files_.try_emplace(path);
  File& file = found->second;
  if (is_new) {
    try {
      file.content = load(path);
      if (file.content) file.identity = file_identity(path);
    } catch (const UnreadableInput& error) {
      file.is_unreadable = true;
      if (!read_error_) read_error_ = error.what();
    }
  }
  if (file.is_unreadable) return "#error this header cannot be read\n";
  return file.content ? std::optional(file.content->text()) : std::nullopt;
}

std::shared_ptr<const FileContent> HeaderFiles::load(const std::string& path) {
  if (!is_toolkit(path)) {
    const auto* known = find_seen(snapshot_, path);
    return content_of(known != nullptr ? *known : read_input(path), 0);
  }
  if (const auto kept = toolkit_.find(path);
      kept != toolkit_.end() && has_stamp(path, kept->second->stamp)) {
    return kept->second;
  }
  std::uint64_t stamp = 0;
  auto bytes = read_input(path, &stamp);
  if (!bytes) return nullptr;
  return toolkit_[path] = content_of(std::move(bytes), stamp);
}

std::vector<std::string_view> HeaderFiles::user_texts() const {
  std::vector<std::string_view> texts;
  for (const auto& [path, file] : files_) {
    if (file.content && !is_toolkit(path)) texts.push_back(file.content->text());
  }
  return texts;
}

void HeaderFiles::report(std::vector<Dependency>& inputs, std::vector<SeenFile>& user_files) const {
  std::map<std::string, bool> folders;
  std::set<std::string> missing;
  const auto numbers = number_lookalikes();
  for (const auto& [full_path, file] : files_) {
    const auto& content = file.content;
    const std::string path =
        content || file.is_unreadable ? full_path : first_missing_part(full_path, folders);
    if (!content && !missing.insert(path).second) continue;
    Dependency& input = inputs.emplace_back();
    input.root = roots_.root_of(full_path);
    input.path = path.substr(input.root == Roots::kNone ? 0 : roots_.folders()[input.root].size());
    if (content) {
      input.content = content->digest;
      input.stamp = content->stamp;
      if (numbers.contains(file.identity)) input.file_number = numbers.at(file.identity);
    }
    if (!roots_.is_toolkit(input.root)) {
      user_files.push_back({path, content ? std::optional(content->bytes) : std::nullopt});
    }
  }
}

// A number for the identity of each file that has the content of a user's file under another path.
// Only these could be replaced by links or copies with no change to any content.
std::map<Digest, std::uint32_t> HeaderFiles::number_lookalikes() const {
  std::map<Digest, int> paths_with;
  std::set<Digest> users_contents;
  for (const auto& [path, file] : files_) {
    if (!file.content) continue;
    ++paths_with[file.content->digest];
    if (!is_toolkit(path)) users_contents.insert(file.content->digest);
  }
  std::map<Digest, std::uint32_t> numbers;
  for (const auto& [path, file] : files_) {
    if (file.content && paths_with[file.content->digest] > 1 &&
        users_contents.contains(file.content->digest)) {
      numbers.try_emplace(file.identity, static_cast<std::uint32_t>(numbers.size() + 1));
    }
  }
  return numbers;
}

bool HeaderFiles::has_folder(const std::string& folder) const try {
  if (find_seen(snapshot_, folder) != nullptr) return false;
  // A folder that has gone since the snapshot still holds the snapshot's files.
  const auto inside = snapshot_.upper_bound(folder);
  return read_input(folder) || (inside != snapshot_.end() && inside->first.starts_with(folder));
} catch (const UnreadableInput&) {
  return true;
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
    if (is_new) known->second = has_folder(folder);
    if (!known->second) return folder;
  }
  return path;
}

}  // namespace cukiln::compile
