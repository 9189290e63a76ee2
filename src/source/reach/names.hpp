#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"

namespace cukiln::source {

/// Finds every declaration that a piece of code could mean. It knows no types, so a name after a
/// `.` means each member of that name, and a call means each function that its arguments could
/// bring along. It refers to its arguments.
class NameFollower {
 public:
  /// Told of a declaration and of the token that may mean it, possibly more than once.
  using Found = std::function<void(Index declaration, Index from)>;
  /// Whether the source includes a standard header.
  using Includes = std::function<bool(std::string_view header)>;

  NameFollower(const Outline& outline, Found found, Includes includes, Lacks& lacks);

  /// The names in `range`, which is part of `d`.
  void follow(Range range, const Declaration& d);
  /// Whatever has one of the words of a pragma as its name.
  void follow_words(std::string_view text, Index from);
  /// All that is declared as `name` beside `d`.
  void follow_overloads(Symbol name, const Declaration& d, Index from);
  /// A kept class lies in this namespace, so a call may find its functions and operators.
  void associate(Index space, Index from);
  /// Notes what the headers lack, if libcu++ or Thrust may have it.
  void note_lack(Index word, Index space);

  bool has_named(Symbol name) const { return name != 0 && members_[name] != kNone; }
  /// Whether a name stands in a `sizeof`, a `decltype` or their like, where even a host function's
  /// type counts.
  bool is_inspected(Symbol name) const { return is_inspected_[name]; }
  void inspect(Range range);
  /// As in `Selection`.
  const std::set<Symbol>& followed_pointers() const { return followed_pointers_; }
  bool asks_about_types() const { return asks_about_types_; }
  /// The most template arguments that a name has been given so far.
  std::size_t most_arguments_of(Symbol name) const { return argument_counts_[name]; }
  /// Whether a literal so far ends with this suffix.
  bool has_literal(std::string_view suffix) const;

 private:
  /// The namespaces in sight from one, innermost first.
  const std::vector<Index>& in_sight_of(Index space, Index from);
  void follow_unqualified(Index at, Index space, const std::vector<Index>& local);
  std::vector<Index> follow_qualified(Index at, const std::vector<Index>& spaces);
  std::vector<Index> namespaces_named(Index at, Index space, const std::vector<Index>& local);
  bool asks_about_a_type(Index at) const;
  void count_arguments(Index at);
  void follow_implied_names(Index at);
  void follow_member(Symbol name, Index from);
  void follow_call(Symbol name, Index from);
  bool follow_in(Index space, Symbol name, Index from);
  void follow_operators(Index space, Index from);
  void note_unqualified_lack(Index at, const std::vector<Index>& spaces);

  const Outline& outline_;
  const Code& code_;
  const Scopes& scopes_;
  Found found_;
  Includes includes_;
  Lacks& lacks_;
  Index std_;
  Index thrust_;
  std::vector<Index> members_;  ///< By symbol: the token that first named it, or `kNone`.
  std::vector<Index> calls_;    ///< Likewise, for a call.
  std::vector<std::uint16_t> argument_counts_;  ///< By symbol.
  std::vector<bool> is_inspected_;              ///< By symbol.
  std::vector<bool> is_associated_;
  std::vector<bool> has_operators_;
  std::unordered_map<Index, std::vector<Index>> in_sight_;
  std::unordered_set<std::uint64_t> followed_;  ///< A namespace and a symbol.
  std::unordered_set<Symbol> literals_;
  std::set<Symbol> followed_pointers_;
  bool asks_about_types_ = false;
};

}  // namespace cukiln::source
