// The part of `Obstacles` that is about functions.
#include "source/reach/obstacles.hpp"

namespace cukiln::source {

MaybeObstacle Obstacles::to_body(Index index) {
  const Declaration& d = outline_[index];
  if (d.body == kNone || d.is_constexpr || d.is_kernel || (d.is_device && !d.is_host))
    return std::nullopt;
  for (Index at = code_.partner(d.tokens.end - 1); at < d.tokens.end; ++at) {
    if (auto found = to_token_of_body(at, d)) return found;
  }
  return std::nullopt;
}

MaybeObstacle Obstacles::to_token_of_body(Index at, const Declaration& d) {
  const bool is_launch = code_[at] == "<<" && code_[at + 1] == "<" && !mode_.relocatable;
  if (is_launch || (code_.is_keyword(at) && code_.is_one_of(at, {"throw", "try"})))
    return Obstacle{Obstacle::Kind::host_code, at};
  const bool is_stream = code_[at + 1] == "<<" && code_.is_one_of(at, {"cout", "cerr"});
  const bool is_qualified = code_[at + 1] == "::" || code_[at] == "::";
  if ((!is_stream && !is_qualified) || !outline_.syntax.starts_name(at)) return std::nullopt;
  const Reference reference = outline_.scopes.resolve(at, d);
  // The first word may be one that the body declares.
  if (!is_stream && reference.word <= at + 1) return std::nullopt;
  const bool is_trusted =
      reference.kind == Reference::Kind::missing && reference.scope != std_ && !code_.is_users(at);
  return is_trusted ? std::nullopt : to_reference(reference, d);
}

std::vector<Range> Obstacles::host_statements(const Declaration& function) {
  std::vector<Range> statements;
  for (Index at = code_.partner(function.tokens.end - 1); at < function.tokens.end; ++at) {
    if (code_[at] == "try" || !to_token_of_body(at, function)) continue;
    Range statement{at, at};
    while (!code_.is_one_of(statement.begin - 1, {";", "{", "}", "else", ""})) --statement.begin;
    if (code_[statement.begin] == "if")
      statement.begin = code_.after(statement.begin + (code_[statement.begin + 1] == "(" ? 1 : 2));
    statement.end = statement.begin;
    while (statement.end < function.tokens.end && !code_.is_one_of(statement.end, {";", "}"}))
      statement.end = code_.after(statement.end);
    if (code_.is_keyword(statement.begin) && code_[statement.begin] != "throw") continue;
    if (code_[statement.end] == ";" && statement.begin <= at && at < statement.end) {
      statements.push_back(statement);
      at = statement.end;
    }
  }
  return statements;
}

bool Obstacles::was_declared_for_device(const Declaration& d) const {
  if (d.home == kNone || d.is_member) return false;
  const auto types_of = [&](const Declaration& function) {
    std::vector<Symbol> types;
    for (const Parameter& parameter : outline_.syntax.parameters(function.parameters)) {
      for (Index at = parameter.type.begin; at < parameter.type.end; ++at) {
        if (at != parameter.name) types.push_back(code_.symbol(at));
      }
    }
    return types;
  };
  const bool has_name = !d.names.empty();
  if (!has_name && !d.is_qualified) return false;
  bool has_device_template = false;
  bool has_host_template = false;
  for (const Index index : has_name ? outline_.scopes.declared_in(d.home, d.names.front())
                                    : outline_.scopes[d.home].members) {
    const Declaration& other = outline_[index];
    if (&other >= &d || other.kind != Declaration::Kind::function || other.is_kernel) continue;
    if (code_[other.name] != code_[d.name] ||
        (d.is_operator && code_[other.name + 1] != code_[d.name + 1]))
      continue;
    if (other.is_device && types_of(other) == types_of(d)) return true;
    if (other.is_template && !other.is_specialization)
      (other.is_device ? has_device_template : has_host_template) = true;
  }
  return d.is_specialization && has_device_template && !has_host_template;
}

bool Obstacles::is_host_function(Index index) {
  const Declaration& d = outline_[index];
  if (d.kind != Declaration::Kind::function || d.is_kernel) return false;
  const bool is_implicit =
      d.body == kNone && code_.is_one_of(d.tokens.end - 2, {"default", "delete"});
  const bool is_for_device = d.is_device || d.is_constexpr || is_implicit ||
                             (!d.is_host && ((mode_.default_device && code_.is_users(d.name)) ||
                                             was_declared_for_device(d)));
  if (!is_for_device) return true;
  if (!code_.is_users(d.name) && outline_.author_of(d) != Author::toolkit) return false;
  const MaybeObstacle found = in({d.tokens.begin, code_.after(d.parameters)}, d);
  return found && (found->kind == Obstacle::Kind::host_class || is_implicit);
}

bool Obstacles::needs_unknown_layout(const Declaration& d) {
  if (d.home == kNone || outline_.scopes[d.home].is_namespace) return false;
  if (d.is_member) return !d.is_static && to_layout(d.parent);
  const auto declared = d.names.empty() ? outline_.scopes[d.home].members
                                        : outline_.scopes.declared_in(d.home, d.names.front());
  return std::ranges::all_of(declared, [&](Index other) {
    const Declaration& o = outline_[other];
    return !o.is_member || ((!o.is_static || d.names.empty()) && to_layout(o.parent));
  });
}

}  // namespace cukiln::source
