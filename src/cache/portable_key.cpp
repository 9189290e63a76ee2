#include "cache/portable_key.hpp"

#include <utility>

#include "cache/tags.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

struct SourceKey {
  std::string_view name;
  Digest content;
  Linked::Format format;
  bool is_file;
  const std::vector<MemoryHeader>& headers;
};

struct ProgramKey {
  // The program's own, then its link inputs.
  std::vector<SourceKey> sources;
  CompileOptions options;
  std::size_t root_count = 0;
  // As in `2 in 0 at include/`.
  std::vector<std::string> nesting;
  std::vector<std::string> names;
};

}  // namespace
}  // namespace cukiln::compile

template <>
struct cukiln::Tags<cukiln::compile::SourceKey> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.content);
    field(3, it.format);
    field(4, it.is_file);
    field(5, it.headers);
  }
};

template <>
struct cukiln::Tags<cukiln::compile::ProgramKey> {
  static void list(auto field, auto& it) {
    field(1, it.sources);
    field(2, it.options);
    field(3, it.root_count);
    field(4, it.nesting);
    field(5, it.names);
  }
};

namespace cukiln::compile {

std::vector<std::string> pre_include_dirs(const Recipe& recipe) {
  std::vector<std::string> folders;
  for (const auto& path : recipe.options.pre_includes) {
    if (path.starts_with('/') &&
        source_roots(recipe, recipe.include_dirs).root_of(path) == Roots::kNone) {
      folders.push_back(path.substr(0, path.rfind('/') + 1));
    }
  }
  return folders;
}

Roots source_roots(const Recipe& recipe, std::vector<std::string> folders) {
  Recipe places;
  places.name = recipe.name;
  places.is_file = recipe.is_file;
  for (const Linked& it : recipe.links)
    places.links.push_back({it.name, {}, it.format, it.is_file, {}});
  places.include_dirs = std::move(folders);
  return {places, {}};
}

Roots portable_roots(const Recipe& recipe) {
  auto folders = pre_include_dirs(recipe);
  folders.insert(folders.begin(), recipe.include_dirs.begin(), recipe.include_dirs.end());
  return source_roots(recipe, std::move(folders));
}

Digest portable_key(const Recipe& recipe, const std::vector<std::string>& names) {
  const Roots roots = portable_roots(recipe);
  const auto& folders = roots.folders();
  ProgramKey key{{}, recipe.options, folders.size(), {}, names};

  const auto format = recipe.is_ptx ? Linked::Format::ptx : Linked::Format::cuda;
  key.sources.push_back(
      {short_name(recipe), digest_of(recipe.code), format, recipe.is_file, recipe.headers});
  for (const Linked& it : recipe.links) {
    key.sources.push_back({short_name(it), digest_of(it.bytes), it.format, it.is_file, it.headers});
  }
  for (auto& path : key.options.pre_includes) {
    if (!path.starts_with('/')) continue;
    const std::uint32_t root = roots.root_of(path);
    path = formatted("/{}/{}", root, path.substr(folders.at(root).size()));
  }
  for (std::size_t inner = 0; inner < folders.size(); ++inner) {
    for (std::size_t outer = 0; outer < folders.size(); ++outer) {
      if (inner == outer || !folders[inner].starts_with(folders[outer])) continue;
      key.nesting.push_back(
          formatted("{} in {} at {}", inner, outer, folders[inner].substr(folders[outer].size())));
    }
  }
  return digest_of(to_tagged(key));
}

}  // namespace cukiln::compile
