#include "source/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// The first position from `at` that does not start a backslash and a line break.
std::size_t after_splices(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] == '\\') {
    const std::size_t next = text.find_first_not_of(" \t\r", at + 1);
    if (next == std::string_view::npos || text[next] != '\n') break;
    at = next + 1;
  }
  return at;
}

class Lexer {
 public:
  Lexer(std::string_view text, std::uint32_t line)
      : text_(text), at_(after_splices(text, 0)), line_(line) {}

  std::vector<Token> run(bool starts_line) {
    std::vector<Token> tokens;
    std::size_t counted = 0;
    for (skip_blanks(); !done(); skip_blanks()) {
      if (accept('\n')) {
        starts_line = true;
        continue;
      }
      const std::size_t start = at_;
      const TokenKind kind = starts_line && peek() == '#' ? directive() : token();
      line_ += std::count(text_.begin() + counted, text_.begin() + start, '\n');
      counted = start;
      tokens.push_back({text_.substr(start, end_ - start), line_, kind});
      starts_line = false;
    }
    return tokens;
  }

 private:
  bool done() const { return at_ >= text_.size(); }
  char peek() const { return done() ? '\0' : text_[at_]; }

  char ahead(int count) const {
    std::size_t at = at_;
    while (count-- > 0 && at < text_.size()) at = after_splices(text_, at + 1);
    return at < text_.size() ? text_[at] : '\0';
  }

  void move_to(std::size_t end) {
    end_ = std::min(end, text_.size());
    at_ = after_splices(text_, end_);
  }
  void advance() { move_to(at_ + 1); }

  bool accept(char c) {
    if (done() || peek() != c) return false;
    advance();
    return true;
  }

  /// Skips comments and white space, but for line breaks.
  void skip_blanks() {
    while (!done()) {
      const char c = peek();
      if (c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v') {
        advance();
      } else if (c == '/' && ahead(1) == '/') {
        while (!done() && peek() != '\n') advance();
      } else if (c == '/' && ahead(1) == '*') {
        advance();
        advance();
        for (bool closed = false; !closed && !done();) {
          const bool star = peek() == '*';
          advance();
          closed = star && accept('/');
        }
      } else {
        return;
      }
    }
  }

  TokenKind directive() {
    while (!done() && peek() != '\n') {
      token();
      skip_blanks();
    }
    return TokenKind::directive;
  }

  TokenKind token() {
    const char c = peek();
    if (is_decimal_digit(c) || (c == '.' && is_decimal_digit(ahead(1)))) return number();
    if (c == '"' || c == '\'') return quoted();
    if (!is_word_char(c)) return punctuation();

    const std::size_t start = at_;
    skip_word();
    std::string_view prefix = text_.substr(start, end_ - start);
    const bool raw = prefix.ends_with('R');
    if (raw) prefix.remove_suffix(1);
    if (prefix.empty() || prefix == "L" || prefix == "u" || prefix == "U" || prefix == "u8") {
      if (raw && peek() == '"') return raw_string();
      if (!raw && (peek() == '"' || peek() == '\'')) return quoted();
    }
    return TokenKind::word;
  }

  void skip_word() {
    while (is_word_char(peek())) advance();
  }

  TokenKind number() {
    for (char last = '\0';;) {
      const char c = peek();
      const bool sign = (c == '+' || c == '-') && contains("eEpP", {&last, 1});
      const bool separator = c == '\'' && is_word_char(ahead(1));
      if (!is_word_char(c) && c != '.' && !sign && !separator) return TokenKind::number;
      last = c;
      advance();
    }
  }

  TokenKind quoted() {
    const char quote = peek();
    advance();
    while (!done() && peek() != '\n' && peek() != quote) {
      if (accept('\\') && peek() == '\n') break;
      advance();
    }
    if (accept(quote) && peek() == '_') skip_word();
    return quote == '"' ? TokenKind::string : TokenKind::character;
  }

  TokenKind raw_string() {
    constexpr std::size_t kLongestDelimiter = 16;
    const std::string_view head = text_.substr(at_ + 1, kLongestDelimiter + 1);
    const std::size_t length = head.find_first_of("() \\\t\r\n");
    if (length == std::string_view::npos || head[length] != '(') return quoted();
    const std::string closer = ")" + std::string(head.substr(0, length)) + '"';
    const std::size_t close = text_.find(closer, at_ + length + 2);
    move_to(close == std::string_view::npos ? close : close + closer.size());
    return TokenKind::string;
  }

  TokenKind punctuation() {
    static constexpr std::array<std::string_view, 20> kPairs = {
        "::", "->", "##", "==", "!=", "<=", ">=", "&&", "||", "<<",
        "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    const std::array<char, 2> two = {peek(), ahead(1)};
    const std::string_view pair(two.data(), two.size());
    int length = std::find(kPairs.begin(), kPairs.end(), pair) == kPairs.end() ? 1 : 2;
    if (pair == ".." && ahead(2) == '.') length = 3;
    while (length-- > 0) advance();
    return TokenKind::punctuation;
  }

  std::string_view text_;
  std::size_t at_;       ///< The next character, never inside a splice.
  std::size_t end_ = 0;  ///< Just after the last character taken.
  std::uint32_t line_;
};

}  // namespace

std::vector<Token> lex(std::string_view text) { return Lexer(text, 1).run(true); }

std::vector<Token> lex_directive(const Token& directive) {
  return Lexer(directive.text.substr(1), directive.line).run(false);
}

}  // namespace cukiln::source
