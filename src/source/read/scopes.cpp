#include "source/read/scopes.hpp"

#include <algorithm>

namespace cukiln::source {

Scopes::Scopes(const Code& code, const Syntax& syntax, std::vector<Declaration>& declarations)
    : code_(code),
      syntax_(syntax),
      declarations_(declarations),
      scopes_(1),
      by_name_(code.symbol_count()) {
  entries_.reserve(declarations.size());
  for (Index index = 0; index < declarations.size(); ++index) place(index);
}

Index Scopes::add_scope(Index parent, bool is_namespace) {
  scopes_.push_back({parent, is_namespace});
  return static_cast<Index>(scopes_.size() - 1);
}

void Scopes::place(Index index) {
  using Kind = Declaration::Kind;
  Declaration& d = declarations_[index];
  d.home = d.parent == kNone ? kGlobal : declarations_[d.parent].inner;
  if (d.kind == Kind::block) return open_block(d);
  if (d.kind == Kind::using_directive) return follow_directive(d);
  if (d.is_qualified && !d.is_friend) d.home = home_of(d);
  if (d.kind == Kind::record) open_record(d);
  if (d.home == kNone) return;

  scopes_[d.home].members.push_back(index);
  for (const Symbol name : d.names) {
    by_name_[name].push_back(index);
    if (d.is_friend || d.kind == Kind::instantiation) continue;
    give_way(index, name);
    if (d.home != kNone) entry(d.home, name).declarations.push_back(index);
  }
}

void Scopes::open_block(Declaration& d) {
  d.inner = d.home;
  for (Index at = d.full_name.begin; at < d.full_name.end; ++at) {
    if (!code_.is_name(at)) continue;
    Index& space = entry(d.inner, code_.symbol(at)).space;
    const bool is_inline = d.is_inline || code_[at - 1] == "inline";
    if (space == kNone) space = is_inline ? d.inner : add_scope(d.inner, true);
    d.inner = space;
  }
}

void Scopes::follow_directive(Declaration& d) {
  const Reference target = resolve(d.type.begin, d);
  if (target.kind != Reference::Kind::space) {
    d.home = kNone;
  } else if (d.name != kNone) {
    entry(d.home, code_.symbol(d.name)).space = target.scope;
  } else if (std::ranges::count(scopes_[d.home].nominated, target.scope) == 0) {
    scopes_[d.home].nominated.push_back(target.scope);
  }
}

// The scope that the qualifiers of its name lead to.
Index Scopes::home_of(const Declaration& d) const {
  Index scope = code_[d.full_name.begin] == "::" ? kGlobal : kNone;
  for (Index at = d.full_name.begin; at < d.name; at = syntax_.after_term(at)) {
    if (!code_.is_name(at)) continue;
    Reference part{.word = at};
    if (!(scope == kNone ? look_outward(d, part) : look_in(scope, d, part))) return kNone;
    if (part.scope == kNone &&
        declarations_[part.declarations[0]].kind == Declaration::Kind::alias) {
      const Declaration& alias = declarations_[part.declarations[0]];
      part = resolve(alias.type.begin, alias);
    }
    if (part.scope == kNone) return kNone;
    scope = part.scope;
  }
  return scope;
}

void Scopes::open_record(Declaration& d) {
  if (d.home != kNone && d.name != kNone && !d.is_friend) {
    for (const Index other : declared_in(d.home, code_.symbol(d.name))) {
      if (declarations_[other].kind == Declaration::Kind::record)
        d.inner = declarations_[other].inner;
    }
  }
  if (d.inner == kNone) d.inner = add_scope(context_of(d), false);
  const Index after_name = d.full_name.end + (code_[d.full_name.end] == "final" ? 1 : 0);
  if (code_[after_name] == ":") scopes_[d.inner].has_bases = true;
}

// A stand-in gives way to the user's own definition, and the toolkit's typedef to a stand-in's.
void Scopes::give_way(Index index, Symbol name) {
  const auto rank = [&](const Declaration& d) {
    const bool is_definition = d.kind == Declaration::Kind::alias ||
                               (d.kind == Declaration::Kind::record && d.body != kNone);
    return is_definition && !d.is_specialization && !d.is_member ? code_.file(d.tokens.begin).author
                                                                 : Author::nvrtc;
  };
  Declaration& d = declarations_[index];
  if (d.home == kNone || rank(d) == Author::nvrtc) return;
  auto& rivals = entry(d.home, name).declarations;
  const auto is_by = [&](Author author) {
    return [&rank, this, author](Index other) { return rank(declarations_[other]) == author; };
  };
  if (std::ranges::none_of(rivals, is_by(Author::stand_in))) return;
  if (rank(d) == Author::toolkit && d.kind == Declaration::Kind::alias) {
    d.home = kNone;
  } else if (rank(d) >= Author::header) {
    for (const Index other : rivals) {
      if (code_.file(declarations_[other].tokens.begin).author == Author::stand_in)
        declarations_[other].rival = index;
    }
  }
}

Index Scopes::namespace_of(Index scope) const {
  while (!scopes_[scope].is_namespace) scope = scopes_[scope].parent;
  return scope;
}

Index Scopes::context_of(const Declaration& d) const {
  if (d.inner != kNone) return d.inner;
  if (d.home != kNone) return d.home;
  return d.parent == kNone ? kGlobal : declarations_[d.parent].inner;
}

const Scopes::Entry* Scopes::find(Index scope, Symbol name) const {
  const auto found = entries_.find(std::uint64_t{scope} << 32U | name);
  return found == entries_.end() ? nullptr : &found->second;
}

std::span<const Index> Scopes::declared_in(Index scope, Symbol name) const {
  const Entry* found = find(scope, name);
  return found != nullptr ? found->declarations : std::span<const Index>();
}

std::span<const Index> Scopes::declared_as(Symbol name) const {
  return name < by_name_.size() ? by_name_[name] : std::span<const Index>();
}

Index Scopes::namespace_in(Index scope, Symbol name) const {
  const Entry* found = find(scope, name);
  return found != nullptr ? found->space : kNone;
}

std::vector<Index> Scopes::with_nominated(Index scope) const {
  std::vector<Index> all{scope};
  for (std::size_t at = 0; at < all.size(); ++at) {
    for (const Index other : scopes_[all[at]].nominated) {
      if (std::ranges::count(all, other) == 0) all.push_back(other);
    }
  }
  return all;
}

bool Scopes::sees(Index scope, Index space) const {
  for (; scope != kNone; scope = scopes_[scope].parent) {
    if (std::ranges::count(with_nominated(scope), space) > 0) return true;
  }
  return false;
}

bool Scopes::look_at(Index where, const Declaration& d, Reference& reference) const {
  const bool wants_scope = code_[syntax_.after_angles(reference.word + 1)] == "::";
  const Entry* found = find(where, code_.symbol(reference.word));
  if (found == nullptr) return false;
  reference.scope = found->space;
  reference.declarations.clear();
  for (const Index index : found->declarations) {
    const Declaration& other = declarations_[index];
    const bool is_type = other.kind != Declaration::Kind::function &&
                         other.kind != Declaration::Kind::deduction_guide &&
                         other.kind != Declaration::Kind::variable;
    // A member of another specialization is not in sight, and nor is what is being declared.
    const bool is_elsewhere =
        other.is_member && d.is_member && other.home == d.home && other.parent != d.parent;
    if (is_elsewhere || (wants_scope && !is_type) ||
        (&other == &d && d.kind != Declaration::Kind::record))
      continue;
    reference.declarations.push_back(index);
    if (reference.scope == kNone) reference.scope = other.inner;
  }
  reference.kind = found->space != kNone ? Reference::Kind::space : Reference::Kind::declared;
  return found->space != kNone || !reference.declarations.empty();
}

bool Scopes::look_in(Index scope, const Declaration& d, Reference& reference) const {
  const auto look = [&](Index where) { return look_at(where, d, reference); };
  return look(scope) ||
         (!scopes_[scope].nominated.empty() && std::ranges::any_of(with_nominated(scope), look));
}

bool Scopes::look_outward(const Declaration& d, Reference& reference) const {
  // A nominated namespace's names appear in the scope that encloses both it and the directive.
  const auto encloses = [&](Index outer, Index inner) {
    while (inner != kNone && inner != outer) inner = scopes_[inner].parent;
    return inner == outer;
  };
  std::vector<Index> nominated;
  for (Index scope = context_of(d); scope != kNone; scope = scopes_[scope].parent) {
    if (look_at(scope, d, reference)) return true;
    if (!scopes_[scope].nominated.empty()) {
      const std::vector<Index> more = with_nominated(scope);
      nominated.insert(nominated.end(), more.begin() + 1, more.end());
    }
    for (const Index other : nominated) {
      if (encloses(scope, other) && look_at(other, d, reference)) return true;
    }
  }
  return false;
}

bool Scopes::is_template_parameter(Symbol name, const Declaration& d) const {
  return std::ranges::count(d.template_parameters, name) > 0 ||
         (d.is_member && is_template_parameter(name, declarations_[d.parent]));
}

Reference Scopes::resolve(Index at, const Declaration& d, Index last) const {
  const auto may_be_inherited = [&](Symbol name) {
    for (Index scope = context_of(d); !scopes_[scope].is_namespace; scope = scopes_[scope].parent) {
      if (!scopes_[scope].has_bases) continue;
      return std::ranges::any_of(declared_as(name),
                                 [&](Index other) { return declarations_[other].is_member; });
    }
    return false;
  };
  Index scope = code_[at] == "::" ? kGlobal : kNone;
  Reference reference{.word = at + (scope == kGlobal ? 1 : 0)};
  const Symbol first = code_.symbol(reference.word);
  if (!code_.is_name(reference.word) || (scope == kNone && is_template_parameter(first, d)))
    return reference;
  while (true) {
    if (!(scope == kNone ? look_outward(d, reference) : look_in(scope, d, reference))) {
      const bool is_unknown =
          scope == kNone ? may_be_inherited(first) : !scopes_[scope].is_namespace;
      return {is_unknown ? Reference::Kind::unknown : Reference::Kind::missing, reference.word,
              scope};
    }
    const Index colons = syntax_.after_angles(reference.word + 1);
    const Index next = colons + (code_[colons + 1] == "template" ? 2 : 1);
    if (code_[colons] != "::" || !code_.is_name(next) || next > last || reference.scope == kNone)
      return reference;
    scope = reference.scope;
    reference.word = next;
  }
}

}  // namespace cukiln::source
