#include "request/flags.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "request/arch.hpp"
#include "request/flag_rules.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

bool is_macro_or_path(std::string_view word) {
  return std::ranges::any_of(flag_rules(), [&](const FlagRule& rule) {
    const bool may_hold_spaces = rule.action == FlagRule::Action::include_dir ||
                                 rule.action == FlagRule::Action::pre_include ||
                                 rule.action == FlagRule::Action::macro;
    return may_hold_spaces &&
           (word.starts_with(rule.short_name) || word.starts_with(rule.long_name));
  });
}

// One option may be a piece of a command line, such as `-O3 -Xcompiler "-fPIC -Wall"`.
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

std::string unquoted(std::string_view text) {
  if (text.size() >= 2 && contains("\"'", text.substr(0, 1)) && text.back() == text.front()) {
    text = text.substr(1, text.size() - 2);
  }
  return std::string(text);
}

// nvcc reads `-DA=1,B=2` as two macros. A comma that can't mean that, as in `pair<int, int>`,
// stays.
std::vector<std::string_view> macros_in(std::string_view value) {
  const auto parts = split(value, ',');
  const bool has_values = contains(parts.front(), "=");
  const bool is_list = std::ranges::all_of(parts, [&](std::string_view part) {
    const auto name = part.substr(0, part.find('='));
    return !name.empty() && std::ranges::all_of(name, is_word_char) && !contains(part, "\"") &&
           (!has_values || name.size() < part.size());
  });
  return is_list ? parts : std::vector{value};
}

// These change the layout or the meaning of the types that kernels share with the host.
bool changes_types(std::string_view flag) {
  return flag == "-funsigned-char" || flag == "-fsigned-char" || flag == "-fshort-enums" ||
         flag == "-fshort-wchar" || flag.starts_with("-fpack-struct");
}

class FlagReader {
 public:
  Flags read(const ProgramOptions& options) {
    base_dir_ = options.base_dir;
    for (const auto& folder : options.include_dirs) add_include_dir(folder);
    for (const auto& define : options.defines) {
      if (define.empty() || !is_word_char(define[0])) {
        throw ArgumentError(formatted("the define '{}' is not NAME or NAME=VALUE", define));
      }
      flags_.options.push_back("--define-macro=" + define);
    }
    std::vector<std::string> words;
    for (const auto& option : options.options) split_words(replaced(option, "\\\n", " "), words);
    for (words_ = words; !words_.empty();) read_flag(next_word());
    choose_arch(options.arch);
    return std::move(flags_);
  }

 private:
  const std::string& next_word() {
    const std::string& word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  void read_flag(const std::string& word) {
    const auto name_size = std::min(word.find_first_of("= "), word.size());
    const auto name = std::string_view(word).substr(0, name_size);
    for (const FlagRule& rule : flag_rules()) {
      if (name != rule.long_name && name != rule.short_name) continue;
      if (name_size < word.size()) return apply(rule, word, trimmed(&word[name_size + 1]));
      const bool value_follows = !words_.empty() && !words_.front().starts_with('-');
      if (rule.takes == FlagRule::Takes::nothing ||
          (rule.takes == FlagRule::Takes::optional_value && !value_follows)) {
        return apply(rule, word, {});
      }
      if (words_.empty()) throw ArgumentError(formatted("the option {} needs a value", word));
      const std::string& value = next_word();
      return apply(rule, formatted("{} {}", word, value), value);
    }
    for (const FlagRule& rule : flag_rules()) {
      // NVRTC's -Ofc and -Ofast-compile are not levels of -O.
      if (rule.takes == FlagRule::Takes::attached_value &&
          (word.starts_with(rule.short_name) ||
           (rule.short_name == "-W" && word.starts_with("--W"))) &&
          !word.starts_with("-Of")) {
        return apply(rule, word, &word[rule.short_name.size()]);
      }
    }
    flags_.options.push_back(word);
  }

  void apply(const FlagRule& rule, const std::string& written, std::string_view value) {
    const auto pass = [&](std::string_view part) {
      flags_.options.push_back(formatted("{}{}{}", rule.long_name, part.empty() ? "" : "=", part));
    };
    const std::string plain = unquoted(value);
    switch (rule.action) {
      case FlagRule::Action::pass:
        return pass(value);
      case FlagRule::Action::pass_list:
        return pass(replaced(plain, ",", " "));
      case FlagRule::Action::macro:
        if (value.empty()) throw ArgumentError(formatted("the option {} needs a name", written));
        for (const auto macro : macros_in(value)) pass(macro);
        return;
      case FlagRule::Action::host:
        return read_host_flags(replaced(plain, ",", " "));
      case FlagRule::Action::include_dir:
        return add_include_dir(plain);
      case FlagRule::Action::pre_include:
        return pass(std::filesystem::exists(base_dir_ / plain)
                        ? std::filesystem::absolute(base_dir_ / plain).string()
                        : plain);
      case FlagRule::Action::arch:
        if (plain != "native" && !plain.starts_with("all"))
          archs_.insert(Arch::parse(plain).name());
        return;
      case FlagRule::Action::gencode:
        return add_gencode(plain);
      case FlagRule::Action::ignore:
        return flags_.notes.push_back(formatted("ignoring {}: {}", written, rule.reason));
      case FlagRule::Action::refuse:
        throw ArgumentError(formatted("the option {} can't be used: {}", written, rule.reason));
    }
  }

  // Under nvcc the host's compiler preprocesses device code too, so its macros and folders count.
  void read_host_flags(const std::string& text) {
    std::vector<std::string> words;
    split_words(text, words);
    const auto outer = std::exchange(words_, words);
    while (!words_.empty()) {
      const std::string& word = next_word();
      if (changes_types(word)) {
        throw ArgumentError(
            formatted("the option -Xcompiler {} can't be used: NVRTC has no such setting, and "
                      "kernels would lay out data differently",
                      word));
      }
      if (is_macro_or_path(word)) {
        read_flag(word);
      } else {
        flags_.notes.push_back(formatted("ignoring -Xcompiler {}: it concerns host code", word));
      }
    }
    words_ = outer;
  }

  void add_include_dir(const std::filesystem::path& folder) {
    if (folder.empty()) throw ArgumentError("an include folder is empty; for this one, give '.'");
    std::filesystem::path tidy;  // `..` stays, since it means something else after a symbolic link
    for (const auto& step : std::filesystem::absolute(base_dir_ / folder)) {
      if (!step.empty() && step != ".") tidy /= step;
    }
    flags_.include_dirs.push_back(tidy);
  }

  // As in `arch=compute_90,code=sm_90`.
  void add_gencode(std::string_view value) {
    const auto part = value.substr(0, value.find(','));
    Arch arch = Arch::parse(part.substr(part.find('=') + 1));
    arch.is_virtual = false;
    archs_.insert(arch.name());
  }

  void choose_arch(const std::string& chosen) {
    if (!chosen.empty() && chosen != "native") {
      flags_.arch = Arch::parse(chosen).name();
    } else if (archs_.size() == 1) {
      flags_.arch = *archs_.begin();
    }
    archs_.erase(flags_.arch);
    if (archs_.empty()) return;
    flags_.notes.push_back(formatted("ignoring the flags for {}: the code is compiled for {}",
                                     joined({archs_.begin(), archs_.end()}),
                                     flags_.arch.empty() ? "the GPU that runs it" : flags_.arch));
  }

  std::filesystem::path base_dir_;
  std::span<const std::string> words_;
  std::set<std::string> archs_;
  Flags flags_;
};

}  // namespace

Flags read_flags(const ProgramOptions& options) { return FlagReader().read(options); }

}  // namespace cukiln::compile
