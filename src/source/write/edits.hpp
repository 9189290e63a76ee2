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

  /// Puts text around a range, and around whatever has been put around its parts.
  void enclose(Range range, const std::string& open, const std::string& close) {
    before[range.begin].insert(opened_at(range.begin), ' ' + open + ' ');
    before[range.end].insert(closed_[range.end], close + ' ');
    closed_[range.end] += close.size() + 1;
  }

  std::vector<char> is_kept;
  std::map<Index, std::string> before;

 private:
  /// The text there that is no `open` comes first.
  std::size_t opened_at(Index at) {
    return closed_[at] + unopened_.try_emplace(at, before[at].size() - closed_[at]).first->second;
  }
  void fill(Range range, char value) {
    if (!range.empty())
      std::fill(is_kept.begin() + range.begin, is_kept.begin() + range.end, value);
  }

  std::map<Index, std::size_t> closed_;    ///< How much of `before` is `close` texts.
  std::map<Index, std::size_t> unopened_;  ///< How much lies between those and the `open` texts.
};

}  // namespace cukiln::source
