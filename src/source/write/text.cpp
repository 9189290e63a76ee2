#include "source/write/text.hpp"

#include <utility>
#include <vector>

#include "source/read/directives.hpp"
#include "source/read/filter.hpp"
#include "source/stand_ins/stand_ins.hpp"
#include "source/write/helper_templates.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::string_view kNvrtcPrefix = "__nvrtc_";

bool is_time_macro(std::string_view word) {
  return word.starts_with(kNvccPrefix) &&
         contains(" __DATE__ __TIME__ __TIMESTAMP__ ",
                  formatted(" {} ", word.substr(kNvccPrefix.size())));
}

class TextWriter {
 public:
  TextWriter(const Code& code, const Edits& edits)
      : code_(code), edits_(edits), spellings_(code.symbol_count()) {}

  DeviceText run(std::span<const Repetition> repetitions) {
    auto repetition = repetitions.begin();
    auto pragma = code_.pragmas().begin();
    auto insertion = edits_.before.begin();
    for (Index at = 0; at < code_.size(); ++at) {
      for (; pragma != code_.pragmas().end() && pragma->next_token == at; ++pragma) take(*pragma);
      if (insertion != edits_.before.end() && insertion->first == at)
        write_inserted(at, insertion++->second);
      if (edits_.is_kept[at] != 0) write_token(at);
      for (; repetition != repetitions.end() && repetition->tokens.end == at + 1; ++repetition)
        write_again(*repetition);
    }
    write_pragmas();
    result_.text.insert(0, helper_templates_for(result_.text)) += '\n';
    result_.tokens = digest_of(tokens_);
    return std::move(result_);
  }

 private:
  void write_token(Index at) {
    write(at, spelling_of(at), code_.follows_blank(at) || edits_.is_kept[at - 1] == 0);
  }

  void write_again(const Repetition& repetition) {
    const auto [begin, end] = repetition.tokens;
    const auto& pragmas = code_.pragmas();
    auto pragma = std::ranges::upper_bound(pragmas, begin, {}, &Pragma::next_token);
    for (Index at = begin; at < end; ++at) {
      for (; pragma != pragmas.end() && pragma->next_token == at; ++pragma) take(*pragma);
      const bool is_kept = edits_.is_kept[at] != 0;
      // Text before the first token belongs to what precedes it, unless it replaces that token.
      if (edits_.before.contains(at) && (at > begin || !is_kept))
        write_inserted(at, edits_.before.at(at));
      if (repetition.replacements.contains(at)) {
        write_inserted(at, repetition.replacements.at(at));
      } else if (is_kept) {
        write_token(at);
      }
    }
  }

  void take(const Pragma& pragma) {
    const std::string_view name = leading_word(pragma.text);
    const std::string_view rest = trimmed(std::string_view(pragma.text).substr(name.size()));
    if (name.ends_with("diagnostic") && rest == "pop") {  // With no code since the `push`, both go.
      const auto push = std::find_if(pending_.rbegin(), pending_.rend(), [](std::string_view text) {
        return !contains(text, "diag_");
      });
      if (push != pending_.rend() && push->ends_with("diagnostic push"))
        return pending_.resize(pending_.rend() - push - 1);
    }
    const bool lasts = name == "pack" || name.starts_with("nv_diag");
    const bool is_for_next =
        (name == "unroll" || name == "nv_abi") && edits_.is_kept[pragma.next_token] != 0;
    if (is_for_next && name == "unroll") result_.unrolls.append(rest) += '\n';
    if (lasts || is_for_next) pending_.emplace_back(pragma.text);
  }

  void write_pragmas() {
    for (const std::string_view pragma : pending_) {
      const std::string text = formatted(" _Pragma({}) ", quoted_literal(pragma));
      result_.text += text;
      tokens_ += text;
    }
    pending_.clear();
  }

  std::string_view spelling_of(Index at) {
    std::string& known = spellings_[code_.symbol(at)];
    if (!known.empty()) return known;
    const std::string_view text = code_[at];
    if (code_.is_literal(at)) {
      if (text.starts_with("\"/")) result_.paths.insert(unquoted_literal(text));
      return known = replaced(text, kNvccPrefix, "");  // `assert` and others spell their arguments.
    }
    result_.has_time = result_.has_time || is_time_macro(text);
    result_.has_places = result_.has_places ||
                         code_.is_one_of(at, {"__builtin_FILE", "__builtin_LINE",
                                              "__builtin_COLUMN", "__builtin_source_location"});
    return known = code_.is_name(at) ? respelled(text) : std::string(text);
  }

  void write_inserted(Index at, std::string_view text) {
    if (trimmed(text).empty()) return;
    std::string own;
    for_each_word(text, [&](std::string_view word) {
      own.append(text.data(), word.data()).append(respelled(word));
      text.remove_prefix(static_cast<std::size_t>(word.data() - text.data()) + word.size());
    });
    write(at, own.append(text), true);
  }

  void write(Index at, std::string_view text, bool follows_blank) {
    constexpr std::uint32_t kMostEmptyLines = 8;
    std::string& out = result_.text;
    const std::uint32_t line = code_.line(at);
    if (code_.file_index(at) != file_ || line < line_ || line > line_ + kMostEmptyLines) {
      const bool is_same_file = std::exchange(file_, code_.file_index(at)) == code_.file_index(at);
      out += formatted("\n#line {} {}\n", line,
                       is_same_file ? "" : quoted_literal(without_quotes(code_.file(at).path)));
    } else if (line > line_) {
      out.append(line - line_, '\n');
    } else if (follows_blank) {
      out += ' ';
    }
    line_ = line +
            (code_.is_literal(at) ? static_cast<std::uint32_t>(std::ranges::count(text, '\n')) : 0);
    if (!pending_.empty()) write_pragmas();
    out += text;
    // `> >` and `>>` differ.
    tokens_.append(follows_blank && text[0] == '>' ? "\n" : " ").append(text);
  }

  const Code& code_;
  const Edits& edits_;
  DeviceText result_;
  std::string tokens_;
  std::vector<std::string> spellings_;  ///< By symbol, once it has been written.
  std::vector<std::string_view> pending_;
  Index file_ = kNone;
  std::uint32_t line_ = 0;
};

}  // namespace

DeviceText write_text(const Code& code, const Edits& edits,
                      std::span<const Repetition> repetitions) {
  return TextWriter(code, edits).run(repetitions);
}

std::string respelled(std::string_view word) {
  if (is_time_macro(word)) return std::string(word.substr(kNvccPrefix.size()));
  if (word.starts_with(kNvrtcPrefix) && replaces_built_in(word.substr(kNvrtcPrefix.size()))) {
    return std::string(word.substr(kNvrtcPrefix.size()));
  }
  return std::string(replaces_built_in(word) ? kNvccPrefix : "").append(word);
}

std::string without_quotes(std::string_view path) { return replaced(path, "\"", kQuoteInPath); }

}  // namespace cukiln::source
