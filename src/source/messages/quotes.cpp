#include "source/messages/quotes.hpp"

#include "source/write/text.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// Where `token` stands in `line`, other than as a part of a word.
std::vector<std::size_t> columns_of(std::string_view token, std::string_view line) {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; (at = line.find(token, at)) != std::string_view::npos; ++at) {
    const bool is_whole = !is_word_char(token[0]) || ((at == 0 || !is_word_char(line[at - 1])) &&
                                                      leading_word(line.substr(at)) == token);
    if (is_whole) columns.push_back(at);
  }
  return columns;
}

/// Macros and host code make the two lines differ, so the caret goes by its token.
std::size_t original_column(const Diagnostic& entry, std::string_view original) {
  if (entry.column >= entry.source.size()) return std::string::npos;
  const std::string_view rest = std::string_view(entry.source).substr(entry.column);
  const std::string_view token = is_word_char(rest[0]) ? leading_word(rest) : rest.substr(0, 1);
  const auto here = columns_of(token, entry.source);
  const auto there = columns_of(replaced(token, kNvccPrefix, ""), original);
  const auto position =
      static_cast<std::size_t>(std::ranges::find(here, entry.column) - here.begin());
  if (here.size() == there.size() && position < there.size()) return there[position];
  return there.size() == 1 && is_word_char(token[0]) ? there[0] : std::string::npos;
}

}  // namespace

std::string with_original_lines(std::string_view log, const SourceFiles& files) {
  std::string text;
  for (Diagnostic& entry : parse_log(replaced(log, kQuoteInPath, "\""))) {
    const bool is_ours = files.search().stand_in_at(entry.file) ||
                         contains(entry.source, "__cukiln_") ||
                         (entry.says("redefinition") && entry.says(kStandInFolder));
    const bool is_read_by_host =
        entry.says("set but never used") && contains(entry.source, "((device))");
    if (entry.is_warning() && (is_ours || is_read_by_host) && !entry.is_about_name()) continue;
    const auto file =
        entry.file.empty() || entry.source.empty() ? std::nullopt : files.original(entry.file);
    if (const std::string_view line = line_of(file.value_or(""), entry.line); !line.empty()) {
      entry.column = original_column(entry, line);
      entry.source = line;
    }
    text += replaced(replaced(entry.text(), kNvccPrefix, ""), kDirectiveMark, "#");
  }
  return text;
}

std::string message_at(const SourceFiles& files, const std::string& file, std::size_t line,
                       std::string_view kind, std::string_view text) {
  const std::string_view quoted = line_of(files.original(file).value_or(""), line);
  return Diagnostic{
      file, line, formatted("{}: {}", kind, text), std::string(quoted), std::string::npos, {}}
      .text();
}

std::string message_at(const SourceFiles& files, const Code& code, Index token,
                       std::string_view kind, std::string_view text) {
  return message_at(files, code.file(token).path, code.line(token), kind, text);
}

}  // namespace cukiln::source
