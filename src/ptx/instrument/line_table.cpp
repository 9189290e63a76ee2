#include "ptx/instrument/line_table.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

constexpr std::size_t kDeepestInlining = 256;

std::array<std::uint64_t, 3> point_in(Tokens tokens) {
  std::array<std::uint64_t, 3> point{};
  for (std::size_t at = 0; at < std::min(point.size(), tokens.size()); ++at) {
    point[at] = parse_unsigned(tokens[at]).value_or(0);
  }
  return point;
}

// The compiler writes each byte that is not ASCII as a backslash and three octal digits.
std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto code = text[at] == '\\' ? parse_unsigned(text.substr(at + 1, 3), 8) : std::nullopt;
    if (code) {
      at += 3;
    } else if (text.substr(at).starts_with(R"(\\)")) {
      ++at;
    }
    bytes += code ? static_cast<char>(*code) : text[at];
  }
  return bytes;
}

}  // namespace

LineTable::LineTable(const std::vector<Statement>& statements) {
  for (const auto& statement : statements) {
    const Tokens tokens = statement.tokens;
    if (tokens[0] != ".file" || tokens.size() < 3 || tokens[2].size() < 2) continue;
    files_[point_in(tokens.subspan(1))[0]] = unescaped(tokens[2].substr(1, tokens[2].size() - 2));
  }
}

void LineTable::read(const Statement& statement) {
  if (statement.kind != Statement::Kind::directive) return;
  const Tokens tokens = statement.tokens;
  if (std::ranges::count(tokens, ".entry") + std::ranges::count(tokens, ".func") > 0) {
    current_.clear();
    is_guess_ = false;
  }
  if (tokens[0] != ".loc") return;
  const Point point = point_in(tokens.subspan(1));
  std::vector<Point> callers;
  if (const auto mark = std::ranges::find(tokens, "inlined_at"); mark != tokens.end()) {
    const Point call = point_in({mark + 1, tokens.end()});
    callers = callers_[call];
    callers.insert(callers.begin(), call);
    callers.resize(std::min(callers.size(), kDeepestInlining));
  }
  callers_[point] = callers;
  // Line 0 is for code that the compiler merged or moved. The line before is the best guess.
  is_guess_ = point[1] == 0;
  if (is_guess_) return;
  current_ = std::move(callers);
  current_.insert(current_.begin(), point);
}

std::vector<SourceLine> LineTable::current() const {
  std::vector<SourceLine> lines;
  for (const auto& [file, line, column] : current_) {
    const auto name = files_.find(file);
    if (name != files_.end() && line > 0) lines.push_back({name->second, line});
  }
  return lines;
}

}  // namespace cukiln::ptx
