#include "tuning/expression/words.hpp"

#include <algorithm>
#include <numeric>

#include "source/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::tuning {
namespace {

constexpr std::size_t kLongestQuote = 100;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_name_part(const source::Token& token) { return token.is_word() || token == "::"; }

void add_names(source::Tokens tokens, std::vector<std::string_view>& names) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const source::Token& first = tokens[at];
    if (first.kind == source::TokenKind::directive) add_names(source::lex_directive(first), names);
    if (!is_name_part(first)) continue;
    const bool is_member = at > 0 && (tokens[at - 1] == "." || tokens[at - 1] == "->");
    while (at + 1 < tokens.size() && is_name_part(tokens[at + 1]) &&
           tokens[at + 1].text.data() == tokens[at].end()) {
      ++at;
    }
    if (!is_member) names.emplace_back(first.text.data(), tokens[at].end());
  }
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t n = 1; n < row.size(); ++n) {
      const std::size_t replace = diagonal + (lower(letter) == lower(b[n - 1]) ? 0 : 1);
      diagonal = row[n];
      row[n] = std::min({replace, row[n] + 1, row[n - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_word_char);
}

std::size_t number_length(std::string_view text) {
  // Lexing all the rest for each number of an expression would take quadratic time.
  constexpr std::size_t kLongestNumber = 1024;
  if (text.empty() || !(is_digit(text[0]) || text[0] == '.')) return 0;
  const source::Token first = source::lex(text.substr(0, kLongestNumber)).front();
  if (first.kind != source::TokenKind::number) return 0;
  // In a job `0xFE+1` is a sum, though C++ takes it for one malformed number.
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  return is_hex ? std::min(first.text.find_first_of("+-"), first.text.size()) : first.text.size();
}

std::vector<std::string_view> names_in(std::string_view code) {
  std::vector<std::string_view> names;
  add_names(source::lex(code), names);
  return names;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  const std::size_t last = std::min(at + 3, text.size());
  while (at < last && (text[at] & 0xC0) == 0x80) ++at;
  return std::min(at, text.size());
}

std::string in_quotes(std::string_view text) {
  const std::size_t size = character_start(text, kLongestQuote);
  return formatted("'{}{}'", text.substr(0, size), text.size() > size ? "..." : "");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return {};
  name = name.substr(0, kLongestQuote);
  std::string_view nearest;
  std::size_t least = std::string::npos;
  for (const std::string_view candidate : known) {
    const auto distance = edit_distance(name, candidate.substr(0, kLongestQuote));
    if (distance < least) nearest = candidate;
    least = std::min(least, distance);
  }
  if (2 * least <= name.size() || known.size() > 20) {
    return formatted("; did you mean {}?", in_quotes(nearest));
  }
  return "; the known ones are " + joined(known);
}

}  // namespace cukiln::tuning
