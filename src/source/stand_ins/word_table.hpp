#pragma once

#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "support/text.hpp"

namespace cukiln::source {

/// Words separated by spaces, and the value that each of them has.
struct WordRow {
  std::string_view words;
  std::string_view value{};
};

using WordTable = std::unordered_map<std::string_view, std::string_view>;

inline WordTable word_table(std::initializer_list<WordRow> rows) {
  WordTable table;
  for (const auto& [words, value] : rows) {
    for (const std::string_view word : split(words, ' ')) table.emplace(word, value);
  }
  return table;
}

}  // namespace cukiln::source
