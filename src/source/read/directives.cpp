#include "source/read/directives.hpp"

#include <algorithm>
#include <set>

#include "source/read/filter.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

class ListingReader {
 public:
  std::vector<Directive> run(std::string_view listing) {
    while (!listing.empty()) {
      const std::string_view line = listing.substr(0, listing.find('\n'));
      listing.remove_prefix(std::min(line.size() + 1, listing.size()));
      if (line.starts_with('L')) follow(trimmed(line.substr(1)));
      if (line.starts_with('N')) read(parts_of(line.substr(1)));
      if (line.starts_with('N') || line.starts_with('S')) ++line_;
    }
    return std::move(directives_);
  }

 private:
  using Kind = Directive::Kind;

  void follow(std::string_view mark) {
    const std::size_t open = mark.find('"');
    if (open == std::string_view::npos) return;
    line_ = static_cast<std::uint32_t>(parse_unsigned(leading_word(mark)).value_or(0));
    file_ = mark.substr(open + 1, mark.rfind('"') - open - 1);  // It has no escapes.
    if (mark.ends_with(" 1")) directives_.push_back({Kind::enter, file_});
  }

  void read(const DirectiveParts& parts) {
    const auto add = [&](Kind kind, std::string_view text) {
      directives_.push_back({kind, std::string(text)});
    };
    const auto add_here = [&](Kind kind) {
      directives_.push_back({kind, std::string(parts.rest), file_, line_});
    };
    if (parts.name.starts_with("if")) {
      was_taken_.push_back(false);
      return add_here(Kind::condition);
    }
    if (parts.name.starts_with("el") || parts.name == "endif") {
      if (was_taken_.empty()) return;
      if (parts.name.starts_with("elif") && !was_taken_.back()) add_here(Kind::condition);
      if (parts.name != "endif") return;
      was_taken_.pop_back();
    }
    if (!was_taken_.empty()) was_taken_.back() = true;
    if (parts.name == "define") add(Kind::define, parts.rest);
    if (parts.name == "undef") add(Kind::undefine, parts.rest);
    if (parts.name.starts_with("include")) add_here(Kind::include);
    // The listing puts the mark of a `#line` before that line.
    if (parts.name == "line") --line_;
  }

  std::vector<Directive> directives_;
  std::vector<bool> was_taken_;  ///< For each open `#if`: a line of one of its branches was read.
  std::string file_;
  std::uint32_t line_ = 0;
};

}  // namespace

std::vector<Directive> directives_in(std::string_view listing) {
  return ListingReader().run(listing);
}

std::string unquoted_literal(std::string_view literal) {
  std::string bytes;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\') {
      bytes += literal[at];
    } else if (const auto code = parse_unsigned(literal.substr(at + 1, 3), 8)) {
      bytes += static_cast<char>(*code);
      at += 3;
    } else {
      ++at;
      bytes += literal[at] == 'n' ? '\n' : literal[at] == 't' ? '\t' : literal[at];
    }
  }
  return bytes;
}

std::string quoted_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += c == '\n' ? std::string_view("\\n") : std::string_view(&c, 1);
  }
  return literal += '"';
}

void MacroTable::apply(const Directive& directive) {
  const std::string_view name = leading_word(directive.text);
  if (directive.kind == Directive::Kind::define) {
    macros_[name] = directive.text;
  } else if (directive.kind == Directive::Kind::undefine) {
    macros_[name] = {};
  }
}

std::string_view MacroTable::definition_of(std::string_view name) const {
  const auto found = macros_.find(name);
  return found == macros_.end() ? std::string_view() : found->second;
}

std::string MacroTable::definitions_for(std::string_view text) const {
  std::set<std::string_view> needed;
  bool may_paste = false;
  for (std::vector<std::string_view> texts{text}; !texts.empty() && !may_paste;) {
    const std::string_view next = texts.back();
    texts.pop_back();
    // NVRTC's own `_NV_` macros paste too.
    may_paste = contains(next, "##") || contains(next, "NV_");
    for_each_word(next, [&](std::string_view word) {
      if (has(word) && needed.insert(word).second) texts.push_back(definition_of(word));
    });
  }
  if (may_paste) {
    for (const auto& macro : macros_) needed.insert(macro.first);
  }
  std::string lines;
  for (const std::string_view name : needed) {
    lines.append("#undef ").append(name) += '\n';
    const std::string_view definition = definition_of(name);
    if (!definition.empty()) lines.append("#define ").append(definition) += '\n';
  }
  return lines;
}

}  // namespace cukiln::source
