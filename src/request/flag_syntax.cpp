#include "request/flag_syntax.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <span>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

bool is_macro_or_path(std::string_view word) {
  using enum FlagRule::Action;
  return std::ranges::any_of(flag_rules(), [&](const FlagRule& rule) {
    const bool may_hold_spaces = rule.action == define || rule.action == undefine ||
                                 rule.action == include_dir || rule.action == system_dir ||
                                 rule.action == pre_include;
    return may_hold_spaces &&
           (word.starts_with(rule.short_name) || word.starts_with(rule.long_name));
  });
}

// In a macro's value or a path, only a space that comes before a dash starts another flag.
void split_words(std::string_view text, std::vector<std::string>& words) {
  text = trimmed(text);
  if (!text.starts_with('-')) {
    if (!text.empty()) words.emplace_back(text);
    return;
  }
  while (!text.empty()) {
    const bool keeps_spaces = is_macro_or_path(text);
    std::size_t size = 0;
    for (char quote = 0; size < text.size(); ++size) {
      const bool is_quote = text[size] == '"' || (text[size] == '\'' && !keeps_spaces);
      if (is_quote && (quote == 0 || quote == text[size])) quote = quote == 0 ? text[size] : '\0';
      if (quote != 0 || !contains(" \t\r\n", text.substr(size, 1))) continue;
      const auto rest = trimmed(text.substr(size));
      const bool flag_follows = rest.size() > 1 && rest[0] == '-' && rest[1] != ' ' &&
                                (rest[1] < '0' || rest[1] > '9') && rest[1] != '.';
      if (!keeps_spaces || flag_follows) break;
    }
    words.emplace_back(text.substr(0, size));
    text = trimmed(text.substr(size));
  }
}

// Takes the first word, and the second if it is the value.
Flag take_flag(std::span<const std::string>& words) {
  const std::string& word = words.front();
  words = words.subspan(1);
  const auto name = std::string_view(word).substr(0, word.find_first_of("= "));
  for (const FlagRule& rule : flag_rules()) {
    if (name != rule.long_name && name != rule.short_name) continue;
    if (name != word) return {&rule, std::string(trimmed(word.substr(name.size() + 1))), {word}};
    const bool value_follows = !words.empty() && !words.front().starts_with('-');
    if (rule.takes == FlagRule::Takes::nothing ||
        (rule.takes == FlagRule::Takes::optional_value && !value_follows)) {
      return {&rule, "", {word}};
    }
    if (words.empty()) throw ArgumentError(formatted("the option {} needs a value", word));
    const std::string& value = words.front();
    words = words.subspan(1);
    return {&rule, value, {word, value}};
  }
  for (const FlagRule& rule : flag_rules()) {
    const bool matches =
        word.starts_with(rule.short_name) || (rule.short_name == "-W" && word.starts_with("--W"));
    // NVRTC's -Ofc and -Ofast-compile are not levels of -O.
    if (rule.takes == FlagRule::Takes::attached_value && matches && !word.starts_with("-Of")) {
      return {&rule, word.substr(rule.short_name.size()), {word}};
    }
  }
  return {nullptr, "", {word}};
}

// As in nvcc, a comma between double quotes or after a backslash separates nothing.
std::vector<std::string> items_in(std::string_view list) {
  std::vector<std::string> items(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '"') is_quoted = !is_quoted;
    if (!is_quoted && list[at] == ',') {
      items.emplace_back();
      continue;
    }
    if (!is_quoted && list.substr(at).starts_with("\\,")) ++at;
    items.back() += list[at];
    if (is_quoted && list[at] == '\\' && at + 1 < list.size()) items.back() += list[++at];
  }
  std::erase(items, "");
  return items;
}

// `NAME`, `NAME=VALUE` or `NAME(PARAMETER)=VALUE`, with no bracket left open.
bool is_whole_macro(std::string_view text) {
  const auto head = text.substr(0, text.find('='));
  const bool has_parameter = head != text && head.ends_with(')');
  const auto name = has_parameter ? head.substr(0, head.find('(')) : head;
  const auto count = [&](char c) { return std::ranges::count(text, c); };
  return !name.empty() && std::ranges::all_of(name, is_word_char) &&
         (name[0] < '0' || name[0] > '9') &&
         (count('"') > 0 || (count('(') == count(')') && count('{') == count('}')));
}

}  // namespace

std::vector<std::string> words_in(const std::vector<std::string>& options) {
  std::vector<std::string> words;
  for (const auto& option : options) split_words(replaced(option, "\\\n", " "), words);
  return words;
}

std::vector<Flag> flags_in(const std::vector<std::string>& words) {
  std::vector<Flag> flags;
  for (std::span<const std::string> rest = words; !rest.empty();) flags.push_back(take_flag(rest));
  return flags;
}

std::vector<Flag> host_flags_in(std::string_view value) {
  const std::vector<std::string> words = words_in(items_in(unquoted(value)));
  std::vector<Flag> flags;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    if (is_macro_or_path(rest.front())) {
      flags.push_back(take_flag(rest));
    } else {
      flags.push_back({nullptr, "", {rest.front()}});
      rest = rest.subspan(1);
    }
  }
  return flags;
}

std::vector<std::string> paths_in(std::string_view value) {
  auto paths = items_in(value.starts_with('\'') ? unquoted(value) : value);
  for (auto& path : paths) path = unquoted(path);
  return paths;
}

std::vector<std::string> macros_in(std::string_view value) {
  std::string text = unquoted(value);
  // A build's log shows a string as `-DNAME=\"text\"`.
  if (text.find("\\\"") < text.find('"')) text = replaced(text, "\\\"", "\"");
  auto macros = items_in(text);
  if (macros.size() > 1 && !std::ranges::all_of(macros, is_whole_macro))
    return {joined(macros, ",")};
  return macros;
}

std::string unquoted(std::string_view text) {
  if (text.size() >= 2 && contains("\"'", text.substr(0, 1)) && text.back() == text.front()) {
    text = text.substr(1, text.size() - 2);
  }
  return std::string(text);
}

}  // namespace cukiln::compile
