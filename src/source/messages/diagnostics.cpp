#include "source/messages/diagnostics.hpp"

#include <optional>

#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// Reads `file(12): error: ...`.
std::optional<Diagnostic> parse_heading(std::string_view line) {
  for (std::size_t close = 0; (close = line.find("): ", close)) != std::string_view::npos;
       ++close) {
    const std::string_view message = line.substr(close + 3);
    const std::string_view kind = message.substr(0, message.find_first_of(": "));
    if (!contains(" error catastrophic warning remark note ", formatted(" {} ", kind))) continue;
    const std::size_t open = line.rfind('(', close);
    if (open == std::string_view::npos) break;
    const auto number = parse_unsigned(line.substr(open + 1, close - open - 1));
    if (!number) break;
    return Diagnostic{std::string(line.substr(0, open)), *number, std::string(message), {}, 0, {}};
  }
  return std::nullopt;
}

}  // namespace

bool Diagnostic::says(std::string_view words) const { return contains(message, words); }

bool Diagnostic::is_error() const {
  return message.starts_with("error") || message.starts_with("catastrophic");
}

bool Diagnostic::is_from_instantiation() const { return contains(details, "detected during"); }

std::string Diagnostic::text() const {
  if (file.empty()) return message + '\n';
  std::string out = formatted("{}({}): {}\n", file, line, message);
  if (!source.empty()) {
    std::string indent = source.substr(0, column);
    for (char& c : indent) c = c == '\t' ? c : ' ';
    out += formatted("  {}\n", source);
    if (column != std::string::npos) out += formatted("  {}^\n", indent);
  }
  return out + details + '\n';
}

std::vector<Diagnostic> parse_log(std::string_view log) {
  std::vector<Diagnostic> entries;
  const auto lines = split(log, '\n');
  bool is_open = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.empty()) {
      is_open = false;
    } else if (!is_open || !(line.starts_with("  ") || line.starts_with("Note "))) {
      auto heading = parse_heading(line);
      is_open = heading.has_value();
      entries.push_back(heading ? std::move(*heading)
                                : Diagnostic{{}, 0, std::string(line), {}, 0, {}});
    } else if (Diagnostic& entry = entries.back(); !entry.source.empty() || line[0] != ' ') {
      entry.details += std::string(line) + '\n';
    } else if (at + 1 < lines.size() && trimmed(lines[at + 1]) == "^") {
      entry.source = line.substr(2);
      entry.column = std::max<std::size_t>(lines[++at].find('^'), 2) - 2;
    } else {
      entry.message += '\n' + std::string(line);
    }
  }
  return entries;
}

}  // namespace cukiln::source
