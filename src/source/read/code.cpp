#include "source/read/code.hpp"

#include <algorithm>
#include <utility>

#include "source/read/directives.hpp"
#include "source/read/filter.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

// `concept`, `requires` and `char8_t` count in every dialect.
constexpr std::string_view kKeywords =
    "alignas alignof and asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class compl concept const consteval constexpr constinit const_cast continue decltype "
    "default delete do double dynamic_cast else enum explicit extern false float for friend goto "
    "if inline int long mutable namespace new noexcept not not_eq nullptr operator or private "
    "protected public register reinterpret_cast requires return short signed sizeof static "
    "static_assert static_cast struct switch template this thread_local throw true try typedef "
    "typeid typename union unsigned using virtual void volatile wchar_t while xor __attribute__ "
    "__attribute __inline__ __inline __restrict__ __restrict __int128 __thread";

std::size_t size_of_number(std::string_view text) {
  std::size_t size = 1;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    const bool is_sign = (c == '+' || c == '-') && contains("eEpP", text.substr(size - 1, 1));
    const bool is_separator = c == '\'' && size + 1 < text.size() && is_word_char(text[size + 1]);
    if (!is_word_char(c) && c != '.' && !is_sign && !is_separator) break;
  }
  return size;
}

/// With the suffix. The literal's quote is at `quote`, after its prefix.
std::size_t size_of_literal(std::string_view text, std::size_t quote) {
  std::size_t end = quote + 1;
  const std::size_t open = text.substr(0, quote + 18).find('(', quote);
  if (quote > 0 && text[quote - 1] == 'R' && open != std::string_view::npos) {
    const std::string closer = formatted("){}\"", text.substr(end, open - end));
    end = std::min(text.find(closer, open), text.size()) + closer.size();
  } else {
    while (end < text.size() && text[end] != text[quote] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    if (end < text.size() && text[end] != '\n') ++end;
  }
  end = std::min(end, text.size());
  return end + leading_word(text.substr(end)).size();
}

/// `>>` is two tokens, as it is when it closes two templates.
std::size_t size_of_punctuation(std::string_view text) {
  if (text.size() < 2) return 1;
  const char a = text[0];
  const char b = text[1];
  if (a == '.') return text.starts_with("...") ? 3 : 1;
  if (b == '=')
    return a == '<' && text.starts_with("<=>") ? 3 : contains("=!<>+-*/%&|^", {&a, 1}) ? 2 : 1;
  if (a == b) return a == ':' || a == '&' || a == '|' || a == '<' || a == '+' || a == '-' ? 2 : 1;
  return a == '-' && b == '>' ? 2 : 1;
}

bool is_literal_prefix(std::string_view word) {
  if (word.ends_with('R')) word.remove_suffix(1);
  return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

}  // namespace

Code::Code(std::function<Author(std::string_view)> author_of)
    : author_of_(std::move(author_of)), spellings_(1), kinds_(1), slots_(1 << 12) {
  for (const std::string_view keyword : split(kKeywords, ' ')) intern(keyword, Kind::keyword);
  enter_file("");
  tokens_.push_back({0, 0, 0, 0, false});
}

Range Code::append(const std::vector<std::string_view>& parts) {
  const Index begin = size();
  for (const std::string_view text : parts) add_tokens(text);
  if (!open_brackets_.empty() && first_unmatched_ == kNone)
    first_unmatched_ = open_brackets_.back();
  open_brackets_.clear();
  const Index end = size();
  tokens_.push_back({0, end, line_, file_, false});
  return {begin, end};
}

void Code::add_tokens(std::string_view text) {
  if (tokens_.capacity() < text.size() / 4) tokens_.reserve(text.size() / 4);
  bool starts_line = true;
  bool follows_blank = true;
  while (!text.empty()) {
    const char c = text[0];
    std::size_t size = 1;
    if (static_cast<unsigned char>(c) <= ' ') {
      line_ += c == '\n' ? 1 : 0;
      starts_line = starts_line || c == '\n';
      follows_blank = true;
      text.remove_prefix(1);
      continue;
    }
    if (c == '#' && starts_line) {
      size = std::min(text.find('\n'), text.size());
      follow_directive(trimmed(text.substr(1, size - 1)));
    } else if ((c >= '0' && c <= '9') ||
               (c == '.' && text.size() > 1 && text[1] >= '0' && text[1] <= '9')) {
      size = size_of_number(text);
      add_token(text.substr(0, size), Kind::literal, follows_blank);
    } else if (const std::string_view word = leading_word(text);
               word.size() < text.size() &&
               (text[word.size()] == '"' || text[word.size()] == '\'') && is_literal_prefix(word)) {
      size = size_of_literal(text, word.size());
      add_token(text.substr(0, size), Kind::literal, follows_blank);
      line_ += static_cast<std::uint32_t>(std::ranges::count(text.substr(0, size), '\n'));
    } else {
      size = word.empty() ? size_of_punctuation(text) : word.size();
      add_token(text.substr(0, size), word.empty() ? Kind::other : Kind::name, follows_blank);
    }
    text.remove_prefix(size);
    starts_line = follows_blank = false;
  }
}

void Code::add_token(std::string_view text, Kind kind, bool follows_blank) {
  const Index at = size();
  const bool follows_pragma = !pragmas_.empty() && pragmas_.back().next_token == at;
  tokens_.push_back({intern(text, kind), at, line_, file_, follows_blank || follows_pragma});
  if (kind != Kind::other) return;
  const char c = text[0];
  if (c == '(' || c == '[' || c == '{') open_brackets_.push_back(at);
  if (c != ')' && c != ']' && c != '}') return;

  const Index open = open_brackets_.empty() ? at : open_brackets_.back();
  if ((*this)[open][0] != (c == ')' ? '(' : c == ']' ? '[' : '{')) {
    if (first_unmatched_ == kNone) first_unmatched_ = open;
    return;
  }
  open_brackets_.pop_back();
  tokens_[open].partner = at;
  tokens_[at].partner = open;
  if (open + 2 == at && (*this)[open - 1] == "_Pragma" && is_literal(open + 1)) {
    pragmas_.push_back({open - 1, std::string(trimmed(unquoted_literal((*this)[open + 1])))});
    tokens_.resize(open - 1);
  }
}

void Code::follow_directive(std::string_view directive) {
  const std::string_view name = leading_word(directive);
  const std::string_view rest = trimmed(directive.substr(name.size()));
  if (name == "pragma") pragmas_.push_back({size(), std::string(rest)});
  if (name != "line") return;
  const std::string_view number = leading_word(rest);
  line_ = static_cast<std::uint32_t>(parse_unsigned(number).value_or(1)) - 1;
  if (number.size() < rest.size())
    enter_file(unquoted_literal(trimmed(rest.substr(number.size()))));
}

void Code::enter_file(std::string path) {
  const auto [known, is_new] = file_indices_.try_emplace(path, static_cast<Index>(files_.size()));
  file_ = known->second;
  if (!is_new) return;
  const Author author = author_of_(path);
  files_.push_back({std::move(path), author});
}

std::size_t Code::slot_of(std::string_view text) const {
  std::size_t slot = 0;
  for (const char c : text) slot = (slot ^ static_cast<unsigned char>(c)) * 0x100000001b3;  // FNV
  for (slot ^= slot >> 29U;; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0 || spellings_[slots_[slot]] == text) return slot;
  }
}

Symbol Code::intern(std::string_view text, Kind kind) {
  Symbol& slot = slots_[slot_of(text)];
  if (slot != 0) return slot;
  const Symbol symbol = slot = static_cast<Symbol>(spellings_.size());
  spellings_.emplace_back(texts_.emplace_back(text));
  kinds_.push_back(kind);
  if (spellings_.size() * 2 > slots_.size()) {
    slots_.assign(slots_.size() * 4, 0);
    for (Symbol old = 1; old <= symbol; ++old) slots_[slot_of(spellings_[old])] = old;
  }
  return symbol;
}

Symbol Code::symbol_of(std::string_view text) const { return slots_[slot_of(text)]; }

std::string Code::location(Index at) const { return formatted("{}({})", file(at).path, line(at)); }

std::string Code::text_of(Range range) const {
  std::string text;
  for (Index at = range.begin; at < range.end; ++at) {
    if (at > range.begin && follows_blank(at)) text += ' ';
    text += (*this)[at];
  }
  return text;
}

}  // namespace cukiln::source
