#pragma once

#include <set>
#include <string>
#include <tuple>

#include "source/reach/selection.hpp"
#include "source/read/outline.hpp"
#include "source/write/host_code.hpp"

namespace cukiln::source {

/// It refers to its arguments.
class HostFunctions {
 public:
  HostFunctions(const Outline& outline, Obstacles& obstacles, const Selection& selection,
                Pruned& pruned)
      : outline_(outline), obstacles_(obstacles), selection_(selection), pruned_(pruned) {}

  /// Keeps a declaration of one, with placeholders for the types that device code lacks.
  void keep_signature(Index index);
  /// Those that no call can choose, since not even their signatures could be kept.
  const std::set<Index>& undeclared() const { return undeclared_; }

 private:
  class Keeper;

  const Outline& outline_;
  Obstacles& obstacles_;
  const Selection& selection_;
  Pruned& pruned_;
  std::set<Index> undeclared_;
  /// The members that may take any scalar: their class, their name and how many parameters they
  /// have. A second would make such a call ambiguous, which SFINAE takes for an answer.
  std::set<std::tuple<Index, std::string, std::size_t>> takes_scalars_;
};

/// Whether it has a place in a virtual table, which any object of its class refers to.
bool may_be_virtual(const Outline& outline, const Selection& selection,
                    const Declaration& function);

}  // namespace cukiln::source
