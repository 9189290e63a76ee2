#include "ptx/instrument/scopes.hpp"

#include <algorithm>

namespace cukiln::ptx {

void Scopes::read(const Statement& statement) {
  if (statement.kind == Statement::Kind::directive) declare(statement.tokens);
  if (statement.kind == Statement::Kind::open) marks_.push_back(declared_.size());
  if (statement.kind != Statement::Kind::close || marks_.empty()) return;
  for (; declared_.size() > marks_.back(); declared_.pop_back()) {
    meanings_[declared_.back()].pop_back();
  }
  marks_.pop_back();
}

void Scopes::declare(Tokens tokens) {
  const auto has = [&](std::string_view word) { return std::ranges::count(tokens, word) > 0; };
  if (has("(") && !has("=")) return;  // a function or a prototype
  const bool is_variable = has(".shared") || has(".local") || has(".const") || has(".param");
  if (!is_variable && !has(".reg") && !has(".global")) return;
  const auto meaning = is_variable    ? Meaning::non_global_variable
                       : has(".pred") ? Meaning::predicate
                                      : Meaning::other;
  for (const Tokens declarator : split_list(tokens)) {
    const auto name = std::ranges::find_if(declarator, [](std::string_view token) {
      return token[0] != '.' && (token[0] < '0' || token[0] > '9');
    });
    if (name == declarator.end()) continue;
    declared_.push_back(*name);
    meanings_[*name].push_back(meaning);
  }
}

Scopes::Meaning Scopes::meaning_of(std::string_view name) const {
  // `%p<4>` declares %p0 to %p3.
  const auto family = name.substr(0, name.find_last_not_of("0123456789") + 1);
  if (const auto found = meanings_.find(name); found != meanings_.end() && !found->second.empty()) {
    return found->second.back();
  }
  const auto found = meanings_.find(family);
  const bool is_predicate = found != meanings_.end() && !found->second.empty() &&
                            found->second.back() == Meaning::predicate;
  return is_predicate ? Meaning::predicate : Meaning::other;
}

}  // namespace cukiln::ptx
