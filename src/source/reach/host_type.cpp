#include "source/reach/host_type.hpp"

namespace cukiln::source {
namespace {

/// The alias that the whole name at `at` is, or null.
const Declaration* alias_named(const Outline& outline, Index at, const Declaration& d) {
  Index last = kNone;
  outline.syntax.after_name(at, &last);
  const Reference reference = outline.scopes.resolve(at, d);
  if (reference.kind != Reference::Kind::declared || reference.word != last) return nullptr;
  const Declaration& other = outline[reference.declarations.front()];
  const bool is_alias =
      other.kind == Declaration::Kind::alias || other.kind == Declaration::Kind::using_declaration;
  return is_alias ? &other : nullptr;
}

void name_host_class(const Outline& outline, const Obstacle& obstacle, HostType& type) {
  const std::string_view word = outline.code[obstacle.word];
  type.kind = HostType::Kind::host_class;
  if (obstacle.scope == outline.scopes.global_namespace("std")) type.family = family_of(word);
}

}  // namespace

HostType host_type_of(const Outline& outline, Obstacles& obstacles, Range type,
                      const Declaration& d) {
  constexpr int kMostAliases = 8;
  const Code& code = outline.code;
  HostType result;
  bool is_const = false;
  bool is_reference = false;
  const Declaration* user = &d;
  for (int aliases = 0; user != nullptr && aliases < kMostAliases; ++aliases) {
    Index start = kNone;
    for (Index at = type.begin; at = outline.syntax.after_attributes(at), at < type.end;
         at = outline.syntax.after_term(at)) {
      if (start == kNone && outline.syntax.starts_name(at)) start = at;
      if (code[at] == "decltype" || outline.syntax.is_fundamental_type(at)) return result;
      is_const = is_const || code[at] == "const";
      is_reference = is_reference || code[at] == "&";
      result.is_pointer = result.is_pointer || code.is_one_of(at, {"*", "[", "("});
    }
    result.needs_lvalue = is_reference && !is_const;
    if (start == kNone) break;
    Index last = kNone;
    result.name = {start, outline.syntax.after_name(start, &last)};
    if (const Declaration* alias = alias_named(outline, start, *user)) {
      type = alias->type;
      user = alias;
      continue;
    }
    result.record = obstacles.record_named(start, *user);
    const MaybeObstacle obstacle = obstacles.in({start, start + 1}, *user);
    if (result.record != kNone) {
      result.kind = HostType::Kind::record;
    } else if (obstacle && obstacle->kind == Obstacle::Kind::host_class) {
      name_host_class(outline, *obstacle, result);
    }
    break;
  }
  return result;
}

bool takes_converting_class(const Outline& outline, Obstacles& obstacles,
                            const Declaration& function, Range part) {
  if (!function.is_member || (!function.is_constructor && !function.is_operator) ||
      !outline.code.is_users(function.name) || part.begin < function.parameters)
    return false;
  const HostType type = host_type_of(outline, obstacles, part, function);
  if (type.record == kNone || type.is_pointer || type.needs_lvalue) return false;
  return std::ranges::any_of(outline.scopes[outline[type.record].inner].members, [&](Index index) {
    const Declaration& member = outline[index];
    if (!member.is_constructor || member.is_explicit || !member.is_member) return false;
    const auto parameters = outline.syntax.parameters(member.parameters);
    if (parameters.empty() || (parameters.size() > 1 && parameters[1].default_value.empty()))
      return false;
    return host_type_of(outline, obstacles, parameters[0].type, member).record != type.record;
  });
}

}  // namespace cukiln::source
