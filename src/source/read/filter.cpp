#include "source/read/filter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "source/read/pushed_macros.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr bool is_digit_char(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank_char(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

constexpr std::array<bool, 256> kNeedsCare = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view("/\"'\\\r\n")) table[c] = true;
  return table;
}();

/// How many characters the line end at `at` has, which is 0 if there is none.
std::size_t line_end_size(std::string_view text, std::size_t at) {
  if (at >= text.size() || (text[at] != '\r' && text[at] != '\n')) return 0;
  const std::size_t last = text.substr(at, 3).find_first_not_of('\r');
  return last != std::string_view::npos && text[at + last] == '\n' ? last + 1 : 1;
}

class Filter {
 public:
  Filter(std::string_view text, const FilterRules& rules) : text_(text), rules_(rules) {
    out_.reserve(text.size() + 1);
    if (rules.renamed == nullptr) return;
    for (const std::string& word : *rules.renamed)
      starts_renamed_[static_cast<unsigned char>(word[0])] = true;
  }

  std::string run() {
    while (at_ < text_.size()) logical_line();
    return std::move(out_);
  }

 private:
  char peek() const { return at_ < text_.size() ? text_[at_] : '\n'; }

  void logical_line() {
    skip_blanks();
    is_directive_ = peek() == '#';
    const std::size_t start = out_.size();
    if (is_directive_) open_directive();
    while (at_ < text_.size() && line_end_size(text_, at_) == 0) step();
    if (is_directive_) respell_macro_pragma(start);
    at_ += line_end_size(text_, at_);
    out_.append(std::exchange(owed_lines_, 0) + 1, '\n');
    is_directive_ = false;
  }

  void step() {
    if (skip_splice()) {
      if (!is_directive_ && !out_.empty() && is_blank_char(out_.back())) pay_lines();
    } else if (skip_comment()) {
      out_ += ' ';
      if (!is_directive_) pay_lines();
    } else if (peek() == '"' || (peek() == '\'' && !is_in_number())) {
      literal();
    } else {
      const std::size_t start = at_++;
      while (at_ < text_.size() && !kNeedsCare[static_cast<unsigned char>(text_[at_])]) ++at_;
      copy_code(text_.substr(start, at_ - start));
    }
  }

  void copy_code(std::string_view code) {
    for (std::size_t at = 0; rules_.renamed != nullptr && at < code.size(); ++at) {
      const std::string_view word = leading_word(code.substr(at));
      if (!word.empty() && starts_renamed_[static_cast<unsigned char>(word[0])] &&
          rules_.renamed->contains(word)) {
        out_.append(code.substr(0, at)).append(kNvccPrefix);
        code.remove_prefix(std::exchange(at, 0));
      }
      at += word.size();
    }
    out_ += code;
  }

  void pay_lines() { out_.append(std::exchange(owed_lines_, 0), '\n'); }

  void skip_blanks() {
    while (at_ < text_.size()) {
      if (is_blank_char(text_[at_])) {
        ++at_;
      } else if (!skip_splice() && !skip_comment()) {
        break;
      }
    }
    if (!is_directive_) pay_lines();
  }

  bool skip_splice() {
    if (peek() != '\\') return false;
    const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
    const std::size_t size = line_end_size(text_, end);
    if (size == 0) return false;
    at_ = end + size;
    ++owed_lines_;
    return true;
  }

  bool skip_comment() {
    if (peek() != '/' || at_ + 1 == text_.size()) return false;
    if (text_[at_ + 1] == '/') {
      while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') {
        if (!skip_splice()) ++at_;
      }
      return true;
    }
    if (text_[at_ + 1] != '*' || has_open_comment_) return false;
    const std::size_t close = text_.find("*/", at_ + 2);
    has_open_comment_ = close == std::string_view::npos;  // It is left for NVRTC to report.
    if (has_open_comment_) return false;
    for (; at_ < close + 2; at_ += std::max<std::size_t>(line_end_size(text_, at_), 1)) {
      if (text_[at_] == '\n' || text_[at_] == '\r') ++owed_lines_;
    }
    return true;
  }

  void open_directive() {
    ++at_;
    skip_blanks();
    const std::string_view name = leading_word(text_.substr(at_));
    out_.append(kDirectiveMark).append(name);
    at_ += name.size();
    if (!name.starts_with("include")) return;
    skip_blanks();
    out_ += ' ';
    const char open = peek();
    const std::size_t end = text_.find_first_of(open == '<' ? ">\r\n" : "\"\r\n", at_ + 1);
    if ((open != '<' && open != '"') || end == std::string_view::npos || text_[end] < ' ') return;
    std::string_view header = text_.substr(at_ + 1, end - at_ - 1);
    // Under nvcc these come with their `.h`. NVRTC has them built in, and can't read them again.
    if (rules_.renamed != nullptr && (header == "cuda_fp16.hpp" || header == "cuda_bf16.hpp"))
      header.remove_suffix(2);
    out_ += open;
    out_ += open == '"' && rules_.quoted_include ? rules_.quoted_include(header) : header;
    out_ += text_[end];
    at_ = end + 1;
  }

  /// The directive starts at `start` of the output.
  void respell_macro_pragma(std::size_t start) {
    const DirectiveParts parts = parts_of(std::string_view(out_).substr(start));
    const std::string_view pragma = leading_word(parts.rest);
    if (parts.name != "pragma" || (pragma != "push_macro" && pragma != "pop_macro")) return;
    std::string macro(leading_word(parts.rest.substr(parts.rest.find('"') + 1)));
    if (rules_.renamed != nullptr && rules_.renamed->contains(macro)) macro.insert(0, kNvccPrefix);
    out_.replace(start + kDirectiveMark.size(), std::string::npos,
                 pragma == "pop_macro" ? formatted("include <{}{}>", kPopFolder, macro)
                                       : formatted("pragma push_macro(\"{}\")", macro));
  }

  /// No prefix of a literal is longer, and few numbers are.
  std::string_view last_word() const {
    constexpr std::size_t kLongest = 80;
    std::size_t start = out_.size();
    while (start > 0 && out_.size() - start < kLongest && is_word_char(out_[start - 1])) --start;
    return std::string_view(out_).substr(start);
  }

  /// Whether a `'` here separates digits.
  bool is_in_number() const {
    const std::string_view word = last_word();
    return !word.empty() && at_ + 1 < text_.size() && is_word_char(text_[at_ + 1]) &&
           (is_digit_char(word[0]) ||
            (out_.size() > word.size() && out_[out_.size() - word.size() - 1] == '\''));
  }

  void literal() {
    const char quote = peek();
    const std::size_t start = at_;
    const std::string_view prefix = last_word();
    if (quote == '"' && prefix.ends_with('R') &&
        contains(" R LR uR UR u8R ", formatted(" {} ", prefix)) && raw_string()) {
      return;
    }
    out_ += text_[at_++];
    for (bool is_escaped = false; at_ < text_.size() && line_end_size(text_, at_) == 0;) {
      if (skip_splice()) continue;
      const char c = text_[at_++];
      out_ += c;
      if (c == quote && !is_escaped) break;
      is_escaped = c == '\\' && !is_escaped;
    }
    // GCC reads the macro in `"%"PRIu64` and `"C"__global__`, where NVRTC sees a suffix.
    const bool macro_follows = (peek() >= 'A' && peek() <= 'Z') || text_.substr(at_, 2) == "__";
    if (macro_follows && at_ - start > 2) out_ += ' ';
  }

  bool raw_string() {
    constexpr std::size_t kLongestDelimiter = 16;
    const std::string_view head = text_.substr(at_ + 1, kLongestDelimiter + 1);
    const std::size_t length = head.find_first_of("() \\\t\r\n");
    if (length == std::string_view::npos || head[length] != '(') return false;
    const std::string closer = formatted("){}\"", head.substr(0, length));
    const std::size_t close = text_.find(closer, at_ + length + 2);
    const std::size_t end = close == std::string_view::npos ? text_.size() : close + closer.size();
    while (at_ < end) {
      const std::size_t size = line_end_size(text_, at_);
      out_ += size > 0 ? '\n' : text_[at_];
      at_ += std::max<std::size_t>(size, 1);
    }
    return true;
  }

  std::string_view text_;
  const FilterRules& rules_;
  std::array<bool, 256> starts_renamed_{};
  std::string out_;
  std::size_t at_ = 0;
  std::size_t owed_lines_ = 0;  ///< Line ends that were skipped, and are not yet written.
  bool is_directive_ = false;
  bool has_open_comment_ = false;
};

}  // namespace

std::string filtered(std::string_view text, const FilterRules& rules) {
  return Filter(text, rules).run();
}

DirectiveParts parts_of(std::string_view line) {
  if (!line.starts_with(kDirectiveMark)) return {};
  line.remove_prefix(kDirectiveMark.size());
  const std::string_view name = leading_word(line);
  return {name, trimmed(line.substr(name.size()))};
}

std::size_t end_of_includes(std::string_view text) {
  std::size_t end = 0;
  int depth = 0;
  bool has_include = false;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view name = parts_of(line).name;
    if (name == "line" || (!name.empty() && is_digit_char(name[0]))) return 0;
    depth += name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
    has_include = has_include || name.starts_with("include");
    if (depth == 0 && std::exchange(has_include, false)) {
      end = static_cast<std::size_t>(line.data() - text.data()) + line.size() + 1;
    }
  }
  return has_include ? 0 : std::min(end, text.size());
}

std::string_view leading_word(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && is_word_char(text[size])) ++size;
  return text.substr(0, size);
}

void for_each_word(std::string_view text, const std::function<void(std::string_view)>& visit) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view word = leading_word(text.substr(at));
    if (!word.empty() && !is_digit_char(word[0])) visit(word);
    at += word.size();
  }
}

std::string_view line_of(std::string_view text, std::size_t number) {
  for (std::size_t at = 0; at < text.size() && number > 0; --number) {
    const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
    if (number == 1) return text.substr(at, end - at);
    at = end + line_end_size(text, end);
  }
  return {};
}

}  // namespace cukiln::source
