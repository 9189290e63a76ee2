// The preprocessor's output as tokens. That can be millions, so each is small, and a word is a
// number that is the same wherever the word stands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cukiln::source {

/// A position among tokens, declarations, scopes or files.
using Index = std::uint32_t;
using Symbol = std::uint32_t;
constexpr Index kNone = UINT32_MAX;

struct Range {
  Index begin = 0;
  Index end = 0;

  bool empty() const { return begin >= end; }
};

/// Whose a file is. The last two are the user's.
enum class Author : std::uint8_t { nvrtc, toolkit, stand_in, header, source };

struct CodeFile {
  std::string path;
  Author author = Author::source;
};

/// A `#pragma` or a `_Pragma`. They stand anywhere, so they are kept apart from the tokens.
struct Pragma {
  Index next_token = 0;
  /// As in `unroll 4`.
  std::string text;
};

class Code {
 public:
  explicit Code(std::function<Author(std::string_view path)> author_of);
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;

  /// Adds the tokens of any bytes, in linear time. A last, empty token follows the range.
  Range append(const std::vector<std::string_view>& parts);
  Range append(std::string_view text) { return append(std::vector{text}); }

  Index size() const { return static_cast<Index>(tokens_.size()); }
  /// Empty before the first token, and after the last.
  std::string_view operator[](Index at) const { return spellings_[symbol(at)]; }
  Symbol symbol(Index at) const { return token(at).symbol; }
  /// An identifier, which no keyword is.
  bool is_name(Index at) const { return kinds_[symbol(at)] == Kind::name; }
  bool is_keyword(Index at) const { return kinds_[symbol(at)] == Kind::keyword; }
  bool is_literal(Index at) const { return kinds_[symbol(at)] == Kind::literal; }
  bool is_one_of(Index at, std::initializer_list<std::string_view> texts) const {
    const std::string_view text = (*this)[at];
    return std::any_of(texts.begin(), texts.end(), [&](std::string_view it) { return it == text; });
  }
  bool follows_blank(Index at) const { return token(at).follows_blank; }

  /// The other bracket of a pair, or `at` itself.
  Index partner(Index at) const { return at < tokens_.size() ? tokens_[at].partner : at; }
  /// Past the token or, if it opens a bracket, past the one that closes it.
  Index after(Index at) const { return std::max(partner(at), at) + 1; }
  /// The first bracket that has no partner, or `kNone`.
  Index first_unmatched() const { return first_unmatched_; }

  Index file_index(Index at) const { return token(at).file; }
  const CodeFile& file(Index at) const { return files_[token(at).file]; }
  std::uint32_t line(Index at) const { return token(at).line; }
  bool is_users(Index at) const { return file(at).author >= Author::header; }
  /// As in `k.cu(12)`.
  std::string location(Index at) const;
  /// The tokens with their spaces, on one line.
  std::string text_of(Range range) const;

  /// 0 for a text that no token has.
  Symbol symbol_of(std::string_view text) const;
  std::string_view spelling(Symbol symbol) const { return spellings_[symbol]; }
  std::size_t symbol_count() const { return spellings_.size(); }
  const std::vector<CodeFile>& files() const { return files_; }
  const std::vector<Pragma>& pragmas() const { return pragmas_; }

 private:
  enum class Kind : std::uint8_t { other, name, keyword, literal };
  struct Token {
    Symbol symbol;
    Index partner;
    std::uint32_t line;
    Index file : 31;
    bool follows_blank : 1;
  };

  const Token& token(Index at) const { return tokens_[at < tokens_.size() ? at : 0]; }
  Symbol intern(std::string_view text, Kind kind);
  std::size_t slot_of(std::string_view text) const;
  void add_tokens(std::string_view text);
  void add_token(std::string_view text, Kind kind, bool follows_blank);
  void follow_directive(std::string_view directive);
  void enter_file(std::string path);

  std::function<Author(std::string_view)> author_of_;
  std::vector<Token> tokens_;
  std::deque<std::string> texts_;  ///< What the spellings view.
  std::vector<std::string_view> spellings_;
  std::vector<Kind> kinds_;
  std::vector<Symbol> slots_;  ///< A hash table of symbols, with 0 where it is free.
  std::vector<CodeFile> files_;
  std::unordered_map<std::string, Index> file_indices_;
  std::vector<Pragma> pragmas_;
  std::vector<Index> open_brackets_;
  Index first_unmatched_ = kNone;
  Index file_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace cukiln::source
