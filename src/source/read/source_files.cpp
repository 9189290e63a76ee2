#include "source/read/source_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::array<std::string_view, 3> kHostFolders = {"/usr/local/include/", "/usr/include/",
#if defined(__aarch64__)
                                                          "/usr/include/aarch64-linux-gnu/"};
#else
                                                          "/usr/include/x86_64-linux-gnu/"};
#endif

std::optional<std::string_view> below(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) ? std::optional(path.substr(folder.size())) : std::nullopt;
}

/// A project may bring its own copy of CCCL, which is written for NVRTC as the toolkit's is.
bool is_cccl_header(std::string_view name) {
  if (name.starts_with("cuda/"))
    return name.starts_with("cuda/std/") || name.starts_with("cuda/__") || !contains(name, ".");
  return name.starts_with("cub/") || name.starts_with("thrust/") || name.starts_with("nv/");
}

const WordSet& nvcc_macro_names() {
  static const WordSet names = [] {
    WordSet found{"__DATE__", "__TIME__", "__TIMESTAMP__"};
    const std::string text = filtered(stand_in_for("cukiln/nvcc_macros.h").value(), {});
    for (const std::string_view line : split(text, '\n')) {
      const DirectiveParts parts = parts_of(line);
      if (parts.name == "define" || parts.name == "undef") found.emplace(leading_word(parts.rest));
    }
    return found;
  }();
  return names;
}

}  // namespace

std::optional<std::string_view> SearchPath::stand_in_at(std::string_view path) const {
  if (const auto name = below(path, kStandInFolder)) return name;
  for (const auto* folders : {&toolkit_folders, &users_folders}) {
    for (const std::string& folder : *folders) {
      const auto name = below(path, folder);
      if (!name) continue;
      // NVRTC can compile none of glibc, even with its folder on the include path.
      const bool is_replaced = folders == &toolkit_folders || is_cccl_header(*name) ||
                               std::ranges::count(kHostFolders, folder) > 0;
      // One that goes on to the real header only adds to it.
      if (is_replaced && !contains(stand_in_for(*name).value_or("#include_next"), "#include_next"))
        return name;
    }
  }
  return std::nullopt;
}

Author SearchPath::author_of(std::string_view path) const {
  if (path == source) return Author::source;
  if (path.starts_with("__nv_")) return Author::nvrtc;
  if (stand_in_at(path)) return Author::stand_in;
  const bool is_toolkits =
      std::ranges::any_of(toolkit_folders,
                          [&](const std::string& folder) { return path.starts_with(folder); }) ||
      std::ranges::any_of(users_folders, [&](const std::string& folder) {
        return is_cccl_header(below(path, folder).value_or(""));
      });
  return is_toolkits ? Author::toolkit : Author::header;
}

SourceFiles::SourceFiles(const Options& options, std::string_view source_text, ReadFile read)
    : options_(options),
      source_text_(source_text),
      read_(std::move(read)),
      renamed_(nvcc_macro_names()) {
  if (options.hides_nvrtc) renamed_.emplace("__CUDACC_RTC__");
}

std::vector<std::string> SourceFiles::include_folders() const {
  std::vector<std::string> folders = search().users_folders;
  folders.emplace_back(kStandInFolder);
  folders.insert(folders.end(), search().toolkit_folders.begin(), search().toolkit_folders.end());
  folders.emplace_back(kLibraryFolder);
  for (std::string& folder : folders) {
    if (folder.size() > 1) folder.pop_back();
  }
  return folders;
}

std::optional<std::string_view> SourceFiles::serve(const std::string& path) {
  const auto [file, is_new] = served_.try_emplace(path);
  if (is_new) file->second = load(path);
  return file->second;
}

std::optional<std::string> SourceFiles::load(const std::string& path) const {
  if (!path.starts_with('/')) {
    // NVRTC finds a header in memory by its exact name alone, and then tries it as a file. Nothing
    // else is found by a relative path, which keeps the working directory out of the search.
    const NamedText* header = memory_header(path);
    return header != nullptr ? std::optional(formatted("#include <{}>\n", header->name))
                             : std::nullopt;
  }
  if (const auto name = below(path, kLibraryFolder)) {
    const auto header = library_header(*name);
    if (!header) return std::nullopt;
    // A library that is on the include path may keep its configuration here.
    const bool is_needed =
        options_.reads_libraries ||
        std::ranges::any_of(search().users_folders, [&](const std::string& folder) {
          return folder.starts_with("/usr/include/") &&
                 contains(*name, folder.substr(folder.find("include/") + 7));
        });
    return is_needed ? filter(header->text) : "";
  }
  if (const auto name = search().stand_in_at(path)) {
    const auto text = stand_in_for(*name);
    return text ? std::optional(filter(*text)) : std::nullopt;
  }
  const auto text = read_(path);
  if (!text) return std::nullopt;
  return search().author_of(path) == Author::toolkit ? filtered(*text, {}) : filter(*text);
}

const NamedText* SourceFiles::memory_header(std::string_view path) const {
  const auto wanted = std::filesystem::path(path).lexically_normal();
  for (const NamedText& header : options_.memory_headers) {
    if (std::filesystem::path(header.name).lexically_normal() == wanted) return &header;
  }
  return nullptr;
}

std::string SourceFiles::filter(std::string_view text, std::string_view name) const {
  FilterRules rules{&renamed_};
  if (contains(name, "/")) {
    rules.quoted_include = [&](std::string_view included) {
      const NamedText* sibling =
          memory_header(formatted("{}{}", name.substr(0, name.rfind('/') + 1), included));
      return sibling != nullptr ? sibling->name : std::string(included);
    };
  }
  return filtered(text, rules);
}

std::optional<std::string_view> SourceFiles::original(const std::string& name) const {
  if (name == search().source) return source_text_;
  if (const NamedText* header = memory_header(name)) return header->text;
  if (const auto stand_in = search().stand_in_at(name)) return stand_in_for(*stand_in);
  return name.starts_with('/') && !name.starts_with(kLibraryFolder) ? read_(name) : std::nullopt;
}

std::optional<NamedText> SourceFiles::library_header(std::string_view name) const {
  for (const std::string_view folder : kHostFolders) {
    std::string path = formatted("{}{}", folder, name);
    if (const auto text = read_(path)) return NamedText{std::move(path), std::string(*text)};
  }
  return std::nullopt;
}

}  // namespace cukiln::source
