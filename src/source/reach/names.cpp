#include "source/reach/names.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "source/read/filter.hpp"
#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {

NameFollower::NameFollower(const Outline& outline, Found found, Includes includes, Lacks& lacks)
    : outline_(outline),
      code_(outline.code),
      scopes_(outline.scopes),
      found_(std::move(found)),
      includes_(std::move(includes)),
      lacks_(lacks),
      std_(scopes_.global_namespace("std")),
      thrust_(scopes_.global_namespace("thrust")),
      members_(code_.symbol_count(), kNone),
      calls_(code_.symbol_count(), kNone),
      argument_counts_(code_.symbol_count()),
      is_inspected_(code_.symbol_count()),
      is_associated_(scopes_.size()),
      has_operators_(scopes_.size()) {}

void NameFollower::follow(Range range, const Declaration& d) {
  const Index space = scopes_.namespace_of(scopes_.context_of(d));
  in_sight_of(space, range.begin);
  std::vector<Index> qualifiers;  // The namespaces that the last word may be.
  std::vector<Index> local;       // What the using-directives in a body bring in.
  std::map<Symbol, std::vector<Index>> local_aliases;
  Index keyword = kNone;  // The `namespace` of such a directive or alias.
  for (Index at = outline_.syntax.after_execution_spaces(range.begin); at < range.end;
       at = outline_.syntax.after_execution_spaces(at + 1)) {
    asks_about_types_ = asks_about_types_ || asks_about_a_type(at);
    if (!code_.is_name(at)) {
      if (code_[at] == "namespace") keyword = at;
      if (code_[at] == "operator" && code_[at - 1] == "::") {
        for (const Index qualifier : qualifiers) follow_operators(qualifier, at);
      }
      if (code_[at] != "::" && code_[at] != "template") qualifiers.clear();
      follow_implied_names(at);
      continue;
    }
    follow_member(code_.symbol(at), at);
    if (code_[at + 1] == "<" && at != d.name) count_arguments(at);
    const Index before = at - (code_[at - 1] == "template" ? 2 : 1);
    if (code_[before] == "::") {
      if (qualifiers.empty() && !code_.is_name(before - 1)) qualifiers = {Scopes::kGlobal};
      qualifiers = follow_qualified(at, qualifiers);
    } else if (code_[before] != "." || code_[at + 1] == "::") {
      follow_unqualified(at, space, local);
      const auto alias = local_aliases.find(code_.symbol(at));
      qualifiers.clear();
      if (code_[at + 1] == "::" || keyword != kNone) {
        qualifiers =
            alias != local_aliases.end() ? alias->second : namespaces_named(at, space, local);
      }
    }
    if (keyword == kNone || code_[at + 1] != ";") continue;
    if (code_[keyword - 1] != "using") local_aliases[code_.symbol(keyword + 1)] = qualifiers;
    for (const Index target : code_[keyword - 1] == "using" ? qualifiers : std::vector<Index>()) {
      for (const Index other : scopes_.with_nominated(target)) {
        local.push_back(other);
        follow_operators(other, at);
      }
    }
    keyword = kNone;
  }
}

bool NameFollower::asks_about_a_type(Index at) const {
  const std::string_view word = code_[at];
  if (word.size() < 6 || !code_.is_users(at)) return false;
  if (word == "sizeof") {  // Of a call.
    return code_[at + 1] == "(" && code_[code_.partner(at + 1) - 1] == ")";
  }
  if (code_.is_keyword(at))
    return word == "decltype" || word == "requires" || (word == "noexcept" && code_[at + 1] == "(");
  if (code_[at + 1] != "<" && !word.starts_with("__is_")) return false;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"constructible", "convertible", "assignable",
                                              "invocable", "invoke_result", "result_of"},
      [&](std::string_view part) { return contains(word, part); });
}

void NameFollower::inspect(Range range) {
  Index star = kNone;
  for (Index at = range.begin; at < range.end; ++at) {
    is_inspected_[code_.symbol(at)] = true;
    if (code_[at] == "*" && code_.is_one_of(at - 1, {"(", ","})) star = at;
    if (code_.is_name(at) && code_.is_one_of(at - 1, {".", "->"}) && code_.is_users(at) &&
        (code_[at + 1] == "->" || (star != kNone && code_[at + 1] == ")")))
      followed_pointers_.insert(code_.symbol(at));
  }
}

void NameFollower::follow_words(std::string_view text, Index from) {
  for_each_word(text.substr(leading_word(text).size()), [&](std::string_view word) {
    for (const Index index : scopes_.declared_as(code_.symbol_of(word))) found_(index, from);
  });
}

const std::vector<Index>& NameFollower::in_sight_of(Index space, Index from) {
  const auto [known, is_new] = in_sight_.try_emplace(space);
  for (Index outer = space; is_new && outer != kNone; outer = scopes_[outer].parent) {
    for (const Index other : scopes_.with_nominated(outer)) {
      known->second.push_back(other);
      follow_operators(other, from);
    }
  }
  return known->second;
}

void NameFollower::follow_unqualified(Index at, Index space, const std::vector<Index>& local) {
  const Symbol name = code_.symbol(at);
  const std::vector<Index>& spaces = in_sight_of(space, at);
  if (followed_.insert(std::uint64_t{space} << 32U | name).second) {
    for (const Index other : spaces) follow_in(other, name, at);
  }
  for (const Index other : local) follow_in(other, name, at);
  if (code_[outline_.syntax.after_angles(at + 1)] == "(") follow_call(name, at);
  if (!code_.is_users(at)) return;
  note_unqualified_lack(at, spaces);
  note_unqualified_lack(at, local);
}

std::vector<Index> NameFollower::follow_qualified(Index at, const std::vector<Index>& spaces) {
  std::vector<Index> inner;
  bool is_declared = false;
  for (const Index space : spaces) {
    for (const Index other : scopes_.with_nominated(space)) {
      is_declared = follow_in(other, code_.symbol(at), at) || is_declared;
      if (const Index found = scopes_.namespace_in(other, code_.symbol(at)); found != kNone)
        inner.push_back(found);
    }
  }
  if (!is_declared && inner.empty() && !spaces.empty()) note_lack(at, spaces.front());
  return inner;
}

std::vector<Index> NameFollower::namespaces_named(Index at, Index space,
                                                  const std::vector<Index>& local) {
  std::vector<Index> found;
  const auto look_in = [&](Index other) {
    const Index inner = scopes_.namespace_in(other, code_.symbol(at));
    if (inner != kNone) found.push_back(inner);
    return inner != kNone;
  };
  // An enclosing namespace hides those further out, but one that is only nominated may not.
  Index enclosing = space;
  for (const Index other : in_sight_of(space, at)) {
    const bool is_enclosing = other == enclosing;
    if (is_enclosing) enclosing = scopes_[other].parent;
    if (look_in(other) && is_enclosing) break;
  }
  for (const Index other : local) look_in(other);
  return found;
}

void NameFollower::count_arguments(Index at) {
  const Index end = outline_.syntax.after_angles(at + 1);
  std::uint16_t& most = argument_counts_[code_.symbol(at)];
  if (end == at + 1) most = UINT16_MAX;  // It may be a list that was not recognized.
  std::size_t count = 0;
  for (const Range argument : outline_.syntax.items({at + 2, end - 1})) {
    count += code_[argument.end - 1] == "..." ? UINT16_MAX : 1;
  }
  most = static_cast<std::uint16_t>(std::clamp<std::size_t>(count, most, UINT16_MAX));
}

// What the language itself looks up.
void NameFollower::follow_implied_names(Index at) {
  if (code_.is_literal(at)) literals_.insert(code_.symbol(at));
  const auto imply_call = [&](std::string_view name) {
    follow_member(code_.symbol_of(name), at);
    follow_call(code_.symbol_of(name), at);
  };
  const auto imply_in_std = [&](std::string_view name) {
    if (std_ == kNone || !follow_in(std_, code_.symbol_of(name), at)) {
      if (name.ends_with("ordering")) lacks_.std_names.emplace(name);
    }
  };
  if (code_.is_keyword(at) && code_.is_one_of(at, {"sizeof", "decltype", "noexcept", "requires"})) {
    const Index end =
        code_.after(code_[at] == "requires" && code_[at + 1] == "(" ? code_.after(at + 1) : at + 1);
    inspect({at + 1, end});
  } else if (code_[at] == "for") {
    Index semicolon = at + 2;
    while (semicolon < code_.partner(at + 1) && code_[semicolon] != ":")
      semicolon = code_.after(semicolon);
    if (code_[semicolon] != ":") return;
    imply_call("begin");
    imply_call("end");
  } else if (code_[at] == "[" &&
             (code_[at - 1] == "auto" || code_.is_one_of(at - 1, {"&", "&&", "const"}))) {
    imply_call("get");
    imply_in_std("tuple_size");
    imply_in_std("tuple_element");
    follow_member(code_.symbol_of("value"), at);
    follow_member(code_.symbol_of("type"), at);
  } else if (code_[at] == "<=>" && code_.is_users(at)) {
    for (const char* name : {"strong_ordering", "weak_ordering", "partial_ordering"})
      imply_in_std(name);
  }
}

void NameFollower::follow_member(Symbol name, Index from) {
  if (members_[name] != kNone) return;
  members_[name] = from;
  for (const Index index : scopes_.declared_as(name)) {
    if (outline_[index].home != kNone && !scopes_[outline_[index].home].is_namespace)
      found_(index, from);
  }
}

void NameFollower::follow_call(Symbol name, Index from) {
  if (calls_[name] != kNone) return;
  calls_[name] = from;
  for (const Index index : scopes_.declared_as(name)) {
    const Declaration& d = outline_[index];
    const bool is_callable =
        d.kind == Declaration::Kind::function || d.kind == Declaration::Kind::using_declaration;
    if (is_callable && d.home != kNone && is_associated_[d.home]) found_(index, from);
  }
}

void NameFollower::associate(Index space, Index from) {
  if (is_associated_[space]) return;
  is_associated_[space] = true;
  follow_operators(space, from);
  for (const Index index : scopes_[space].members) {
    const Declaration& d = outline_[index];
    const bool is_callable =
        d.kind == Declaration::Kind::function || d.kind == Declaration::Kind::using_declaration;
    if (is_callable && !d.names.empty() && calls_[d.names.front()] != kNone)
      found_(index, calls_[d.names.front()]);
  }
}

bool NameFollower::follow_in(Index space, Symbol name, Index from) {
  const auto declarations = scopes_.declared_in(space, name);
  for (const Index index : declarations) found_(index, from);
  return !declarations.empty();
}

void NameFollower::follow_overloads(Symbol name, const Declaration& d, Index from) {
  if (scopes_[d.home].is_namespace) {
    follow_in(d.home, name, from);
  } else {
    follow_member(name, from);
  }
}

void NameFollower::follow_operators(Index space, Index from) {
  if (has_operators_[space]) return;
  has_operators_[space] = true;
  for (const Index index : scopes_[space].members) {
    if (outline_[index].is_operator) found_(index, from);
  }
}

void NameFollower::note_lack(Index word, Index space) {
  if (space == kNone) return;
  if (space == std_ && !is_host_class(code_[word])) lacks_.std_names.emplace(code_[word]);
  if (space == thrust_) lacks_.thrust = true;
  // libcu++'s headers include more of each other under nvcc.
  const Index cuda = scopes_.global_namespace("cuda");
  if (cuda != kNone && space == scopes_.namespace_in(cuda, code_.symbol_of("std")) &&
      code_.is_users(word))
    lacks_.cuda_std = true;
}

void NameFollower::note_unqualified_lack(Index at, const std::vector<Index>& spaces) {
  if (!code_.is_one_of(at + 1, {"(", "<", "::"}) || code_.is_name(at - 1)) return;
  const std::string_view word = code_[at];
  const bool is_undeclared = scopes_.declared_as(code_.symbol(at)).empty();
  if (is_undeclared && word.size() > 4 && word.starts_with("cuda") && word[4] >= 'A' &&
      word[4] <= 'Z') {
    lacks_.runtime_functions.emplace(word);
  }
  for (const Index space : spaces) {
    if ((space != std_ && space != thrust_) ||
        !scopes_.declared_in(space, code_.symbol(at)).empty())
      continue;
    // It may overload a function of the user's.
    const std::string_view header = space == std_ ? header_of(word) : "";
    if (space == std_ ? !header.empty() && (is_undeclared || includes_(header)) : is_undeclared)
      note_lack(at, space);
  }
}

bool NameFollower::has_literal(std::string_view suffix) const {
  return std::ranges::any_of(literals_, [&](Symbol symbol) {
    const std::string_view text = code_.spelling(symbol);
    return text.ends_with(suffix) && !text.starts_with("\"\"");
  });
}

}  // namespace cukiln::source
