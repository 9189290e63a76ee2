#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ptx/instrument/statements.hpp"

namespace cukiln::ptx {

struct SourceLine {
  std::string file;
  std::uint64_t line = 0;

  bool operator==(const SourceLine&) const = default;
  bool operator<(const SourceLine& other) const {
    return std::tie(file, line) < std::tie(other.file, other.line);
  }
};

/// Follows a module's `.loc` directives, as its statements are read in order.
class LineTable {
 public:
  /// Finds the `.file` directives, which may come last.
  explicit LineTable(const std::vector<Statement>& statements);

  void read(const Statement& statement);

  /// The line of the next instruction, and then that of each call through which it was inlined.
  /// Empty if its function has no `.loc`.
  std::vector<SourceLine> current() const;
  /// The compiler kept no line for the next instruction, so `current` is that of an earlier one.
  bool is_guess() const { return is_guess_; }

 private:
  /// A file's number, a line and a column.
  using Point = std::array<std::uint64_t, 3>;

  std::map<std::uint64_t, std::string> files_;
  /// The calls that led to each point when it was last seen.
  std::map<Point, std::vector<Point>> callers_;
  std::vector<Point> current_;
  bool is_guess_ = false;
};

}  // namespace cukiln::ptx
