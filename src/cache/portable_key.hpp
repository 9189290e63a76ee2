// What names a program wherever its files lie. It is the key of version 2 packs, and so is frozen.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "request/inputs.hpp"
#include "request/recipe.hpp"
#include "support/digest.hpp"

namespace cukiln::compile {

/// A file's name without its folder, or the whole name of a text.
std::string_view short_name(const auto& source) {
  return std::string_view(source.name).substr(source.is_file ? source.name.rfind('/') + 1 : 0);
}

/// The folders of the pre-includes that lie under none of the recipe's own roots.
std::vector<std::string> pre_include_dirs(const Recipe& recipe);

/// The folders of the recipe's sources, then `folders`, and none of the toolkit's.
Roots source_roots(const Recipe& recipe, std::vector<std::string> folders);

/// What the paths in a pack start from: the sources' folders, the include folders, and
/// `pre_include_dirs`.
Roots portable_roots(const Recipe& recipe);

/// Covers the sources, the link inputs, the options, and how `portable_roots` lie in each other.
/// It covers neither the architecture nor any compiler.
Digest portable_key(const Recipe& recipe, const std::vector<std::string>& names);

}  // namespace cukiln::compile
