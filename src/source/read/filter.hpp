// What NVRTC's preprocessor gets in place of a file: the same tokens on the same lines, with no
// comments, and with each directive on one line that starts with `kDirectiveMark`.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace cukiln::source {

/// It tells a directive from a line of a raw string.
constexpr std::string_view kDirectiveMark = "#/**/";

/// Goes before a word that must mean to the user's code what it means under nvcc, while the
/// toolkit's headers keep NVRTC's meaning.
constexpr std::string_view kNvccPrefix = "__nvcc_";

using WordSet = std::set<std::string, std::less<>>;

struct FilterRules {
  /// The words that get `kNvccPrefix`. Null for a header of the toolkit.
  const WordSet* renamed = nullptr;
  /// If set, it gives the name to use for that of each `#include "name"`.
  std::function<std::string(std::string_view)> quoted_include{};
};

/// Line ends and splices are read as GCC reads them. It accepts any bytes, in linear time.
std::string filtered(std::string_view text, const FilterRules& rules);

/// A filtered directive, as in `define` and `N 4`. Both are empty for any other line.
struct DirectiveParts {
  std::string_view name;
  std::string_view rest;
};
DirectiveParts parts_of(std::string_view line);

/// Where a filtered source's last `#include` ends, or the `#if` around it. What follows can be
/// preprocessed apart, given the macros. 0 if there is no such place.
std::size_t end_of_includes(std::string_view text);

/// Calls `visit` with each run of word characters that doesn't start with a digit.
void for_each_word(std::string_view text, const std::function<void(std::string_view)>& visit);
std::string_view leading_word(std::string_view text);

/// A line of an unfiltered text, counted from 1, without its line end.
std::string_view line_of(std::string_view text, std::size_t number);

}  // namespace cukiln::source
