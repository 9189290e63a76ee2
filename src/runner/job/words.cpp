#include "runner/job/words.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kLongestQuote = 100;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t name_length(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    if (is_word_char(text[size])) {
      ++size;
    } else if (text.substr(size).starts_with("::")) {
      size += 2;
    } else {
      break;
    }
  }
  return size;
}

// The length of a comment or a quoted literal, or else of one character.
std::size_t inert_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] != '"' && text[0] != '\'') return 1;
  std::size_t size = 1;
  while (size < text.size() && text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
  return std::min(size + 1, text.size());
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
  std::size_t size = text.starts_with('.') ? 1 : 0;
  if (size >= text.size() || !is_digit(text[size])) return 0;
  const char exponent = text.starts_with("0x") || text.starts_with("0X") ? 'p' : 'e';
  for (++size; size < text.size(); ++size) {
    const char c = text[size];
    const bool sign = (c == '+' || c == '-') && lower(text[size - 1]) == exponent;
    if (!is_word_char(c) && c != '.' && c != '\'' && !sign) break;
  }
  return size;
}

std::vector<std::string_view> names_in(std::string_view code) {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < code.size();) {
    const auto rest = code.substr(at);
    if (const auto number = number_length(rest)) {
      at += number;
    } else if (const auto name = name_length(rest)) {
      const auto before = code.substr(0, at);
      if (!before.ends_with('.') && !before.ends_with("->")) names.push_back(rest.substr(0, name));
      at += name;
    } else {
      at += inert_length(rest);
    }
  }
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

std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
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

}  // namespace cukiln::runner
