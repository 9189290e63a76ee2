#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "source/read/code.hpp"

namespace cukiln::source {

/// Tokens that are written a second time, right after the first and with the same edits.
struct Repetition {
  Range tokens;
  /// What stands for some of them the second time.
  std::map<Index, std::string> replacements;
};

/// What the compiler gets: the tokens that are kept, with some text put before a few positions.
struct Edits {
  explicit Edits(const Code& code) : is_kept(code.size()) {}

  void keep(Range range) { fill(range, 1); }
  void remove(Range range) { fill(range, 0); }
  void insert(Index at, const std::string& text) { before[at] += ' ' + text + ' '; }
  void replace(Range range, const std::string& text) {
    remove(range);
    insert(range.begin, text);
  }

  std::vector<char> is_kept;
  std::map<Index, std::string> before;

 private:
  void fill(Range range, char value) {
    if (!range.empty())
      std::fill(is_kept.begin() + range.begin, is_kept.begin() + range.end, value);
  }
};

}  // namespace cukiln::source
