#include "source/read/syntax.hpp"

namespace cukiln::source {

void Syntax::learn(Symbol name, std::uint8_t use) {
  if (name >= uses_.size()) uses_.resize(code_.symbol_count());
  uses_[name] |= use;
}

bool Syntax::opens_angles(Index at) const {
  if (code_[at] != "<") return false;
  if (code_.is_keyword(at - 1))
    return code_[at - 1] == "template" || code_[at - 1].ends_with("_cast");
  if (!code_.is_name(at - 1)) return false;
  const Symbol name = code_.symbol(at - 1);
  const std::uint8_t uses = name < uses_.size() ? uses_[name] : 0;
  if ((uses & kValue) == 0 || code_[at - 2] == "template") return true;
  // The same name may be a template in one scope and a constant in another.
  return (uses & kTemplate) != 0 && !(code_.follows_blank(at) && code_.follows_blank(at + 1));
}

Index Syntax::after_angles(Index at) const {
  // Each `<` that is never closed costs a search, which this bounds.
  constexpr Index kMostTerms = 4096;
  if (!opens_angles(at)) return at;
  int depth = 0;
  for (Index next = at, terms = 0; terms < kMostTerms; next = code_.after(next), ++terms) {
    const std::string_view text = code_[next];
    if (text.empty() || text == ";" || code_.partner(next) < next) break;
    if (text == "<" && opens_angles(next)) ++depth;
    if (text == ">" && --depth == 0) return next + 1;
  }
  return at;
}

Index Syntax::after_attributes(Index at) const {
  while (true) {
    if (code_.is_keyword(at) && code_.is_one_of(at, {"__attribute__", "__attribute", "alignas"})) {
      at = code_.after(at + 1);
    } else if (code_[at] == "[" && code_[at + 1] == "[") {
      at = code_.after(at);
    } else {
      return at;
    }
  }
}

Index Syntax::after_name(Index at, Index* last) const {
  for (Index next = at + (code_[at] == "::" ? 1 : 0);; next = at + 1) {
    if (code_[next] == "template" || code_[next] == "~") ++next;
    if (!code_.is_name(next)) return at;
    if (last != nullptr) *last = next;
    at = after_angles(next + 1);
    if (code_[at] != "::") return at;
  }
}

std::vector<Range> Syntax::items(Range list) const {
  std::vector<Range> parts;
  Index start = list.begin;
  for (Index at = start; at < list.end; at = after_term(at)) {
    if (code_[at] != ",") continue;
    parts.push_back({start, at});
    start = at + 1;
  }
  if (start < list.end) parts.push_back({start, list.end});
  return parts;
}

std::vector<Parameter> Syntax::parameters(Index open) const {
  std::vector<Parameter> all;
  for (const Range item : items({open + 1, after_term(open) - 1})) {
    Index equals = item.begin;
    while (equals < item.end && code_[equals] != "=") equals = after_term(equals);
    equals = std::min(equals, item.end);
    all.push_back({{item.begin, equals}, name_in({item.begin, equals}), {equals + 1, item.end}});
  }
  if (all.size() == 1 && all[0].type.end == open + 2 && code_[open + 1] == "void") all.clear();
  return all;
}

// The first identifier after the type.
Index Syntax::name_in(Range parameter) const {
  bool has_type = false;
  for (Index at = after_attributes(parameter.begin); at < parameter.end;
       at = after_attributes(at)) {
    Index last = kNone;
    if (code_[at] == "decltype") {
      has_type = true;
      at = after_name(code_.after(at + 1), nullptr);
      if (code_.is_name(at - 1) && code_[at - 2] != "::") return at - 1;
    } else if (const Index end = code_[at] == "template" ? at : after_name(at, &last); end > at) {
      // In a template's parameters, `class T` and `typename T` declare T.
      const bool is_alone = end == at + 1 && code_[end] != "::";
      const bool follows_key =
          code_.is_one_of(at - 1, {"class", "typename"}) && end >= parameter.end;
      if (is_alone && (has_type || follows_key)) return last;
      has_type = true;
      at = end;
    } else {
      has_type = has_type || is_fundamental_type(at) || code_[at] == "...";
      const bool is_nested =
          code_[at] == "(" && (code_.is_one_of(at + 1, {"*", "&", "&&"}) || code_[at + 2] == "::");
      at = is_nested ? at + 1 : after_term(at);
    }
  }
  return kNone;
}

bool Syntax::is_fundamental_type(Index at) const {
  return code_.is_keyword(at) &&
         code_.is_one_of(
             at, {"void", "int", "bool", "auto", "unsigned", "float", "double", "char", "long",
                  "short", "signed", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128"});
}

bool Syntax::starts_name(Index at) const {
  if (code_[at] == "::") {
    const bool follows_template = code_[at - 1] == ">";
    const bool follows_decltype =
        code_[at - 1] == ")" && code_[code_.partner(at - 1) - 1] == "decltype";
    return code_.is_name(at + 1) && !code_.is_name(at - 1) && !follows_template &&
           !follows_decltype;
  }
  if (!code_.is_name(at)) return false;
  const Index before = at - (code_.is_one_of(at - 1, {"template", "~"}) ? 2 : 1);
  return !code_.is_one_of(before, {"::", ".", "->"}) ||
         (code_[before] == "->" && code_[at + 1] == "::");
}

}  // namespace cukiln::source
