#include "store/folder.hpp"

#include <sys/stat.h>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEntrySuffix = ".entry";
constexpr std::string_view kSourceSuffix = ".source";
constexpr std::string_view kHeadersSuffix = ".headers";

fs::path path_with(const fs::path& root, const Digest& key, std::string_view suffix) {
  std::string name = key.hex();
  const std::string group = name.substr(0, 2);
  return root / group / name.append(suffix);
}

// Calls `visit` for what a folder holds. Other processes may be removing it meanwhile.
template <class Iterator, class Visit>
void for_each_in(const fs::path& folder, Visit visit) {
  std::error_code error;
  for (Iterator item(folder, error); !error && item != Iterator(); item.increment(error)) {
    visit(item->path());
  }
}

std::optional<StoredFile> identify(const fs::path& path) {
  const std::string name = path.filename();
  struct stat status {};
  if (name.size() < 32 || ::lstat(path.c_str(), &status) != 0) return std::nullopt;
  const auto high = parse_unsigned(name.substr(0, 16), 16);
  const auto low = parse_unsigned(name.substr(16, 16), 16);
  if (!high || !low) return std::nullopt;

  StoredFile file{path, std::nullopt, static_cast<std::uint64_t>(status.st_size),
                  status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
  const auto suffix = std::string_view(name).substr(32);
  const auto is_unfinished = [&](std::string_view kind) {
    return suffix.starts_with(std::string(kind).append(AtomicFile::kTemporaryMark));
  };
  if (suffix == kEntrySuffix) {
    file.key = Digest{*high, *low};
  } else if (suffix == kSourceSuffix || suffix == kHeadersSuffix || is_unfinished(kHeadersSuffix)) {
    for_each_in<fs::recursive_directory_iterator>(path, [&](const fs::path& part) {
      if (::lstat(part.c_str(), &status) == 0) {
        file.bytes += static_cast<std::uint64_t>(status.st_size);
      }
    });
  } else if (!is_unfinished(kEntrySuffix)) {
    return std::nullopt;
  }
  return file;
}

}  // namespace

fs::path entry_path(const fs::path& root, const Digest& key) {
  return path_with(root, key, kEntrySuffix);
}

fs::path source_path(const fs::path& root, const Digest& key) {
  return path_with(root, key, kSourceSuffix);
}

fs::path headers_path(const fs::path& root, const Digest& key) {
  return path_with(root, key, kHeadersSuffix);
}

std::vector<StoredFile> list_files(const fs::path& root) {
  std::vector<StoredFile> files;
  for_each_in<fs::directory_iterator>(root, [&](const fs::path& group) {
    const std::string digits = group.filename();
    if (digits.size() != 2 || !parse_unsigned(digits, 16)) return;
    for_each_in<fs::directory_iterator>(group, [&](const fs::path& path) {
      if (!path.filename().native().starts_with(digits)) return;
      if (auto file = identify(path)) files.push_back(std::move(*file));
    });
  });
  return files;
}

bool remove_file(const StoredFile& file) {
  std::error_code error;
  fs::remove_all(file.path, error);
  return !error;
}

}  // namespace cukiln::store
