#include "runner/arrays/text_file.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "support/text.hpp"
#include "tuning/expression/number.hpp"

namespace cukiln::runner {
namespace {

bool is_control(unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; }

// Most of it is numbers and what separates them. The rest may be a heading.
bool is_mostly_numbers(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n,;[]\"";
  if (text.find_first_of(kSeparators) == std::string_view::npos) return false;
  std::size_t numbers = 0;
  std::size_t other_bytes = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const auto field = rest.substr(0, rest.find_first_of(kSeparators));
    if (tuning::parse_real(field.substr(field.starts_with('+') ? 1 : 0))) {
      ++numbers;
    } else {
      other_bytes += field.size();
    }
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  }
  return numbers > 0 && 4 * other_bytes <= text.size();
}

// An array of 0.9 in float16 reads `3;3;3;`. Text that repeats itself so ends with white space.
bool is_one_repeated_element(std::string_view bytes) {
  const std::size_t period = bytes.size() >= 16 ? 8 : 2;
  return bytes.size() >= period && bytes.starts_with(bytes.substr(period)) && bytes.back() > ' ';
}

// An array of a few values may have line feeds too, but it has few different bytes.
bool is_lines(std::string_view text) {
  const auto beyond_ascii = std::ranges::count_if(text, [](char c) { return (c & 0x80) != 0; });
  return contains(text, "\n") && 10 * beyond_ascii <= std::ssize(text) &&
         std::set<char>(text.begin(), text.end()).size() > 8;
}

}  // namespace

bool looks_like_text(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  std::string text(start);
  // UTF-16, which PowerShell's `>` writes.
  if (start.starts_with("\xFF\xFE") &&
      2 * std::ranges::count(start, '\0') + 2 == std::ssize(start)) {
    text.erase(0, 2);
    std::erase(text, '\0');
  }
  return std::ranges::none_of(text, is_control) && !is_one_repeated_element(text) &&
         (is_mostly_numbers(text) || is_lines(text));
}

}  // namespace cukiln::runner
