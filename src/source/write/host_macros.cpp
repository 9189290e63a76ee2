#include "source/write/host_macros.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// The words of `text`, and those of the macros that it may expand.
void add_words(std::string_view text, const MacroTable& macros, WordSet& words) {
  for (std::vector<std::string_view> texts{text}; !texts.empty();) {
    const std::string_view next = texts.back();
    texts.pop_back();
    for_each_word(next, [&](std::string_view word) {
      if (words.emplace(word).second) texts.push_back(macros.definition_of(word));
    });
  }
}

/// Every macro that a library's header, or one that it includes, has a `#define` for.
WordSet macros_of_library(const std::string& name, const SourceFiles& files) {
  constexpr std::size_t kMostHeaders = 500;
  WordSet macros;
  std::set<std::string> seen{name};
  for (std::vector<std::string> names{name}; !names.empty() && seen.size() < kMostHeaders;) {
    const std::string next = std::move(names.back());
    names.pop_back();
    const auto header = stand_in_for(next) ? std::nullopt : files.library_header(next);
    const std::string text = header ? filtered(header->text, {}) : "";
    for (const std::string_view line : split(text, '\n')) {
      const DirectiveParts parts = parts_of(line);
      if (parts.name == "define") macros.emplace(leading_word(parts.rest));
      if (parts.name != "include" || parts.rest.size() < 3) continue;
      const std::string included(parts.rest.substr(1, parts.rest.size() - 2));
      for (const std::string& path : {included, next.substr(0, next.rfind('/') + 1) + included}) {
        if (seen.insert(path).second) names.push_back(path);
      }
    }
  }
  return macros;
}

class TestFinder {
 public:
  TestFinder(const SourceFiles& files, const Code& code, const Edits& edits)
      : files_(files), code_(code), edits_(edits) {}

  std::vector<UnsettledTest> run(const std::vector<const Directive*>& directives) {
    for (const Directive* directive : directives) {
      macros_.apply(*directive);
      if (directive->kind == Directive::Kind::enter) enter(directive->text);
      if (directive->kind == Directive::Kind::condition &&
          files_.search().author_of(directive->file) >= Author::header)
        test(*directive);
    }
    if (tests_.empty()) return {};
    find_kept_lines();
    std::erase_if(tests_, [&](UnsettledTest& it) {
      return !bears_on_kept_code(it.condition->file) || (it.is_of_library && !find_library(it));
    });
    return std::move(tests_);
  }

 private:
  void enter(const std::string& path) {
    if (const auto header = files_.search().stand_in_at(path)) {
      if (std::ranges::count(headers_, *header) == 0) headers_.emplace_back(*header);
    } else if (path.starts_with(kLibraryFolder)) {
      libraries_.try_emplace(path.substr(kLibraryFolder.size()));
    }
  }

  void test(const Directive& condition) {
    WordSet words;
    add_words(condition.text, macros_, words);
    for (const std::string& word : words) {
      if (macros_.has(word) || word == "defined") continue;
      const auto header = std::ranges::find_if(
          headers_, [&](const std::string& name) { return may_define(name, word); });
      if (header != headers_.end()) {
        tests_.push_back({&condition, word, *header});
      } else if (!libraries_.empty()) {
        tests_.push_back({&condition, word, "", true});
      }
    }
  }

  bool find_library(UnsettledTest& test) {
    for (auto& [name, macros] : libraries_) {
      if (!macros) macros = macros_of_library(name, files_);
      test.header = name;
      if (macros->contains(test.macro)) return true;
    }
    return false;
  }

  void find_kept_lines() {
    // The lines up to the next token belong to a kept one, since a macro's call may span them.
    std::map<std::string, std::set<std::size_t>> lines{{files_.search().source, {}}};
    for (Index at = 1; at + 1 < code_.size(); ++at) {
      if (edits_.is_kept[at] == 0 || !code_.is_users(at) ||
          code_.is_one_of(at, {"namespace", "{", "}"}) || code_[at - 1] == "namespace")
        continue;
      auto& kept = lines[code_.file(at).path];
      const bool goes_on = code_.file_index(at + 1) == code_.file_index(at) && code_[at] != ";";
      for (std::size_t line = code_.line(at);
           line == code_.line(at) || (goes_on && line < code_.line(at + 1)); ++line)
        kept.insert(line);
    }
    for (const auto& [path, kept] : lines) {
      bears_[path] = true;
      const std::string text = filtered(files_.original(path).value_or(""), {});
      std::size_t number = 0;
      for (const std::string_view line : split(text, '\n')) {
        const DirectiveParts parts = parts_of(line);
        const bool is_condition = parts.name.starts_with("if") || parts.name.starts_with("elif");
        if (kept.contains(++number) || is_condition) add_words(line, macros_, used_);
      }
    }
  }

  bool bears_on_kept_code(const std::string& path) {
    const auto [known, is_new] = bears_.try_emplace(path);
    if (!is_new) return known->second;
    const std::string text = filtered(files_.original(path).value_or(""), {});
    return known->second =
               contains(text, "__global__") ||
               std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
                 const DirectiveParts parts = parts_of(line);
                 return parts.name == "define" && used_.contains(leading_word(parts.rest));
               });
  }

  const SourceFiles& files_;
  const Code& code_;
  const Edits& edits_;
  MacroTable macros_;
  std::vector<std::string> headers_{""};
  std::map<std::string, std::optional<WordSet>> libraries_;
  std::vector<UnsettledTest> tests_;
  std::map<std::string, bool> bears_;  ///< By file.
  WordSet used_;                       ///< By the kept lines, and the conditions in their files.
};

}  // namespace

std::vector<UnsettledTest> unsettled_tests(const std::vector<const Directive*>& directives,
                                           const SourceFiles& files, const Code& code,
                                           const Edits& edits) {
  return TestFinder(files, code, edits).run(directives);
}

}  // namespace cukiln::source
