#include "source/reach/obstacles.hpp"

#include <algorithm>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// NVRTC knows these with no declaration that its preprocessor shows.
bool is_built_in_name(std::string_view word) {
  if (word.starts_with("__") || word == "final" || word == "override") return true;
  return is_vector_type(word);
}

}  // namespace

bool is_vector_type(std::string_view word) {
  const std::size_t digit = word.find_first_of("1234");
  if (digit == std::string_view::npos || (word.size() > digit + 1 && word[digit + 1] != '_'))
    return false;
  word = word.substr(0, digit).substr(word.starts_with('u') ? 1 : 0);
  return contains(" char short int long longlong float double ", formatted(" {} ", word));
}

Obstacles::Obstacles(const Outline& outline, Mode mode)
    : outline_(outline),
      code_(outline.code),
      mode_(mode),
      std_(outline.scopes.global_namespace("std")),
      thrust_(outline.scopes.global_namespace("thrust")) {}

MaybeObstacle Obstacles::to_name(Index index) {
  const Declaration& d = outline_[index];
  const bool may_have_one = d.kind == Declaration::Kind::alias ||
                            d.kind == Declaration::Kind::using_declaration ||
                            (d.kind == Declaration::Kind::variable && !d.is_field());
  if (!may_have_one || outline_.author_of(d) == Author::nvrtc) return std::nullopt;
  // The empty entry also ends a cycle.
  if (const auto [known, is_new] = names_.try_emplace(index); !is_new) return known->second;
  MaybeObstacle found;
  if (d.kind == Declaration::Kind::variable) {
    found = to_variable(index);
  } else if (d.kind == Declaration::Kind::alias) {
    found = in({d.tokens.begin, d.type.end}, d);
  } else {
    const Reference target =
        outline_.scopes.resolve(d.type.begin + (code_[d.type.begin] == "typename" ? 1 : 0), d);
    const bool is_built_in =
        target.kind == Reference::Kind::missing && target.scope == Scopes::kGlobal;
    if (!is_built_in) found = to_reference(target, d);
    if (target.kind == Reference::Kind::space && !d.is_operator)
      found = {Obstacle::Kind::missing, target.word};
  }
  return names_[index] = found;
}

MaybeObstacle Obstacles::in(Range range, const Declaration& d) {
  const Syntax& syntax = outline_.syntax;
  const bool trusts_plain_names =
      !code_.is_users(range.begin) &&
      (d.kind != Declaration::Kind::function || d.is_device || d.is_constexpr);
  Index operand_end = 0;  // An operand may name a function's parameters.
  for (Index at = range.begin; at = syntax.after_attributes(at), at < range.end; ++at) {
    if (code_.is_keyword(at) &&
        code_.is_one_of(at, {"decltype", "sizeof", "noexcept", "requires"})) {
      operand_end = std::max(
          operand_end,
          code_.after(code_[at + 1] == "(" && code_[at] != "requires" ? at + 1 : range.end));
    }
    if (!syntax.starts_name(at) || (at >= d.full_name.begin && at <= d.name && d.name != kNone))
      continue;
    const Reference reference = outline_.scopes.resolve(at, d);
    if (reference.word == at && code_[at + 1] != "::") {
      const bool is_declarator =
          code_.is_one_of(at + 1, {",", ")", "=", "[", ";", ":"}) &&
          (code_.is_name(at - 1) || syntax.is_fundamental_type(at - 1) ||
           code_.is_one_of(at - 1, {"*", "&", "&&", ">", "...", "__restrict__"}) ||
           (code_[at - 1] == "const" && !code_.is_one_of(at - 2, {"(", ",", "<"})));
      const bool may_be_local = at < operand_end || trusts_plain_names ||
                                syntax.is_class_key(at - 1) || code_[at + 1] == "(" ||
                                code_.is_one_of(at - 1, {"typename"});
      const bool is_further_declarator = (d.names.size() > 1 || d.name == kNone) &&
                                         std::ranges::count(d.names, code_.symbol(at)) > 0;
      if (is_declarator || is_further_declarator ||
          (may_be_local && reference.kind == Reference::Kind::missing))
        continue;
    }
    if (auto found = to_reference(reference, d)) return found;
  }
  return std::nullopt;
}

MaybeObstacle Obstacles::to_reference(const Reference& reference, const Declaration& d) {
  if (reference.kind == Reference::Kind::missing) return to_missing(reference, d);
  MaybeObstacle found;
  for (const Index other : reference.declarations) {
    found = to_name(other);
    if (!found) return std::nullopt;
  }
  const bool names_a_member = code_[outline_.syntax.after_angles(reference.word + 1)] == "::";
  if (found && found->kind == Obstacle::Kind::host_class && names_a_member)
    found->kind = Obstacle::Kind::missing;
  return found;
}

MaybeObstacle Obstacles::to_missing(const Reference& reference, const Declaration& d) const {
  const std::string_view word = code_[reference.word];
  const bool is_qualified = reference.scope != kNone && reference.scope != Scopes::kGlobal;
  if (!is_qualified && is_built_in_name(word)) return std::nullopt;
  if (reference.scope == Scopes::kGlobal && code_[reference.word + 1] == "(") return std::nullopt;

  Index last = reference.word;
  outline_.syntax.after_name(reference.word, &last);
  const bool is_in_std =
      std_ != kNone && (is_qualified ? reference.scope == std_
                                     : outline_.scopes.sees(outline_.scopes.context_of(d), std_));
  const std::string_view name = code_[last];
  const bool is_template = code_[last + 1] == "<" && !name.ends_with("_t") && !name.ends_with("_v");
  const bool is_in_library =
      last > reference.word && !is_qualified && name[0] >= 'A' && name[0] <= 'Z';
  const bool is_class = is_in_std && is_host_class(word)
                            ? last == reference.word || word == "chrono" || word == "filesystem"
                            : (last == reference.word &&
                               (is_template || (is_qualified && reference.scope == thrust_))) ||
                                  is_in_library;
  return Obstacle{is_class ? Obstacle::Kind::host_class : Obstacle::Kind::missing, reference.word,
                  is_in_std ? std_ : reference.scope};
}

Index Obstacles::initializer_of(const Declaration& d) const {
  Index at = std::max(d.full_name.end, d.type.end);
  while (at = outline_.syntax.after_attributes(at),
         at + 1 < d.tokens.end && !code_.is_one_of(at, {"=", "{"}) &&
             (code_[at] != "(" || code_[at - 1] == ")")) {
    at = code_.after(at);
  }
  return at;
}

MaybeObstacle Obstacles::to_variable(Index index) {
  const Declaration& d = outline_[index];
  // Without a specialization the primary template would apply, so it stays, and gives an error.
  if (d.is_device || (d.is_specialization && d.is_constexpr)) return std::nullopt;
  const Obstacle itself{Obstacle::Kind::host_code, d.name};
  if (!code_.is_users(d.name) && (d.is_constexpr || d.is_template)) return std::nullopt;
  if (d.is_template && d.is_extern) return in(d.type, d);  // It serves as `declval` does.
  if (!d.is_const && !d.is_constexpr && !mode_.default_device) return itself;
  const Index initializer = initializer_of(d);
  if (auto found = to_object({d.type.begin, initializer}, d)) return found;
  if (d.is_constexpr) {
    // A class's constant may be looked for by SFINAE, which would take its absence for an answer.
    const MaybeObstacle found =
        code_[initializer + 1] == "[" ? std::nullopt : in({initializer, d.tokens.end}, d);
    return found && d.is_member && found->kind == Obstacle::Kind::missing ? std::nullopt : found;
  }
  if (!d.is_const) return in({initializer, d.tokens.end}, d);
  if (code_[initializer] != ";" || (!d.is_extern && !d.is_member))
    return to_constant_initializer(d);

  for (const Index other : outline_.scopes.declared_in(d.home, code_.symbol(d.name))) {
    if (code_[initializer_of(outline_[other])] != ";" && !to_name(other)) return std::nullopt;
  }
  return outline_.author_of(d) == Author::toolkit ? std::nullopt : std::optional(itself);
}

// Whether it is a function that no constant expression can call, or brings in only such.
bool Obstacles::runs_late(Index index) const {
  const auto is_late = [&](Index candidate) {
    const Declaration& other = outline_[candidate];
    return other.kind == Declaration::Kind::function && !other.is_constexpr &&
           code_[other.tokens.end - 2] != "default";
  };
  const Declaration& d = outline_[index];
  if (d.kind != Declaration::Kind::using_declaration) return is_late(index);
  const Reference target = outline_.scopes.resolve(d.type.begin, d);
  return !target.declarations.empty() && std::ranges::all_of(target.declarations, is_late);
}

// A `const` variable that is initialized when the program starts is the host's.
MaybeObstacle Obstacles::to_constant_initializer(const Declaration& d) {
  const auto is_late = [&](Index index) { return runs_late(index); };
  const Index type = d.type.begin + (code_[d.type.begin] == "const" ? 1 : 0);
  if (const Index record = is_pointer(d.type) ? kNone : record_named(type, d); record != kNone) {
    bool has_constructor = false;
    bool has_constant_one = false;
    for (const Index member : outline_.scopes[outline_[record].inner].members) {
      if (!outline_[member].is_constructor) continue;
      has_constructor = true;
      has_constant_one = has_constant_one || !runs_late(member);
    }
    if (has_constructor && !has_constant_one) return Obstacle{Obstacle::Kind::host_code, type};
  }
  const Range initializer{initializer_of(d), d.tokens.end};
  for (Index at = initializer.begin; at < initializer.end; ++at) {
    if (code_.is_keyword(at) && code_.is_one_of(at, {"sizeof", "decltype"}))
      at = code_.after(at + 1) - 1;
    if (code_[at] == "new" || (code_[at] == "[" && code_[at - 1] == "="))
      return Obstacle{Obstacle::Kind::host_code, at};
    if (!outline_.syntax.starts_name(at) || code_[outline_.syntax.after_name(at)] != "(") continue;
    const Reference callee = outline_.scopes.resolve(at, d);
    const bool is_call =
        callee.kind == Reference::Kind::missing
            ? !is_built_in_name(code_[callee.word]) && callee.scope != std_
            : !callee.declarations.empty() &&
                  std::ranges::all_of(callee.declarations,
                                      [&](Index index) {
                                        return runs_late(index) ||
                                               outline_[index].kind ==
                                                   Declaration::Kind::using_declaration;
                                      }) &&
                  std::ranges::any_of(callee.declarations, is_late);
    if (is_call) return Obstacle{Obstacle::Kind::host_code, callee.word};
  }
  return in(initializer, d);
}

std::vector<Range> Obstacles::bases_of(const Declaration& d) const {
  const Index colon = d.full_name.end + (code_[d.full_name.end] == "final" ? 1 : 0);
  if (d.is_enum || d.body == kNone || code_[colon] != ":") return {};
  return outline_.syntax.items({colon + 1, d.body});
}

bool Obstacles::is_pointer(Range type) const {
  for (Index at = type.begin; at < type.end; at = outline_.syntax.after_term(at)) {
    if (code_.is_one_of(at, {"*", "&", "&&"})) return true;
  }
  return false;
}

MaybeObstacle Obstacles::to_field(const Declaration& d) {
  if (d.kind == Declaration::Kind::record)
    return to_layout(static_cast<Index>(&d - outline_.declarations.data()));
  // A pointer has its size whatever it points to.
  const bool is_one_pointer = is_pointer(d.type) && d.names.size() == 1;
  return to_object({is_one_pointer ? d.type.end : d.type.begin, initializer_of(d)}, d);
}

MaybeObstacle Obstacles::to_layout(Index index) {
  const Declaration& d = outline_[index];
  if (d.kind != Declaration::Kind::record || d.is_enum || !code_.is_users(d.tokens.begin))
    return std::nullopt;
  if (const auto [known, is_new] = layouts_.try_emplace(index); !is_new) return known->second;
  MaybeObstacle found;
  for (const Range base : bases_of(d)) {
    if (!found) found = to_object(base, d);
  }
  for (Index member = index + 1; !found && member < d.members_end;
       member = outline_[member].members_end) {
    if (outline_[member].is_field()) found = to_field(outline_[member]);
  }
  return layouts_[index] = found;
}

MaybeObstacle Obstacles::to_object(Range type, const Declaration& d) {
  if (auto found = in(type, d)) return found;
  while (type.begin < type.end && code_.is_keyword(type.begin) &&
         !outline_.syntax.is_fundamental_type(type.begin))
    ++type.begin;
  const bool is_declarator = type.begin == d.full_name.begin;
  const Index record = is_pointer(type) || is_declarator ? kNone : record_named(type.begin, d);
  return record == kNone ? std::nullopt : to_layout(record);
}

Index Obstacles::record_named(Index at, const Declaration& d, bool* is_direct) const {
  constexpr int kMostAliases = 8;
  const Declaration* user = &d;
  for (int aliases = 0; aliases < kMostAliases; ++aliases) {
    if (is_direct != nullptr) *is_direct = aliases == 0;
    Index last = kNone;
    const Index end = outline_.syntax.after_name(at, &last);
    const Reference reference = outline_.scopes.resolve(at, *user);
    if (reference.kind != Reference::Kind::declared || reference.word != last) break;
    if (aliases > 0 && end < user->type.end && (!user->is_typedef || end != user->name)) break;
    Index record = kNone;
    for (const Index index : reference.declarations) {
      const Declaration& other = outline_[index];
      // An enumerator or an object has its record's declaration too.
      const bool is_type = other.kind == Declaration::Kind::record &&
                           (code_.symbol(other.name) == code_.symbol(last) ||
                            (other.is_typedef && code_[other.tokens.end - 2] == code_[last] &&
                             code_[other.tokens.end - 3] != "*"));
      if (is_type && (record == kNone || outline_[record].body == kNone)) record = index;
    }
    if (record != kNone) return record;
    user = &outline_[reference.declarations.front()];
    const bool is_alias = user->kind == Declaration::Kind::alias ||
                          user->kind == Declaration::Kind::using_declaration;
    if (!is_alias || (user->is_member && reference.declarations.size() > 1)) break;
    at = user->type.begin + (outline_.syntax.is_class_key(user->type.begin) ? 1 : 0);
  }
  return kNone;
}

}  // namespace cukiln::source
