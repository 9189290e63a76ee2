#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::source {

enum class TokenKind : std::uint8_t {
  word,  ///< An identifier or a keyword.
  number,
  string,  ///< With its prefix and suffix; raw strings too.
  character,
  punctuation,  ///< `>>` is two tokens, as it is when it closes two templates.
  directive,    ///< From `#` to the end of its logical line, without the line break.
};

struct Token {
  std::string_view text;   ///< Part of the text that was lexed, with any line splices inside it.
  std::uint32_t line = 0;  ///< Where it starts, from 1.
  TokenKind kind = TokenKind::punctuation;

  bool operator==(std::string_view other) const { return text == other; }
  bool is_word() const { return kind == TokenKind::word; }
  const char* end() const { return text.data() + text.size(); }
};

using Tokens = std::span<const Token>;

/// The tokens of any bytes, without comments, in linear time. A literal that is never closed ends
/// with its line; a comment or a raw string, with the text.
std::vector<Token> lex(std::string_view text);

/// The tokens of a directive after its `#`, so that the first is its name.
std::vector<Token> lex_directive(const Token& directive);

}  // namespace cukiln::source
