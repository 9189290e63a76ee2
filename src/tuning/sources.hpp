// The files that a search compiled, recorded so that a later process can tell whether its results
// still hold.
#pragma once

#include <cukiln/info.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cukiln::tuning {

/// The `source_digest` of each path that a compile read or looked for. The paths are relative to a
/// folder, so that the tree can move, and symbolic links in them are not resolved.
using Sources = std::map<std::string, std::string>;

/// It ignores carriage returns, which a checkout may add. Empty if there is no such file or, for a
/// path that ends in `/`, no such folder.
std::string source_digest(const std::filesystem::path& path);

/// Of a text's tokens, so that its comments and layout don't count.
std::string token_digest(std::string_view text);

/// `path` as `Sources` spells it.
std::string source_name(const std::filesystem::path& path, const std::filesystem::path& folder);

/// What a `Program` read. A file that has changed since gets a digest that no file has.
Sources sources_of(std::span<const InputFile> inputs, const std::filesystem::path& folder);

/// A path that the two disagree on gets a digest that no file has.
void merge_sources(Sources& into, const Sources& more);

/// A path that has changed, appeared or gone, if there is one.
std::optional<std::string> changed_source(const Sources& sources,
                                          const std::filesystem::path& folder);

}  // namespace cukiln::tuning
