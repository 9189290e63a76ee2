#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "source/read/code.hpp"

namespace cukiln::source {

/// How much of a declaration the compiler gets.
enum class Kept : std::uint8_t {
  nothing,
  name,  ///< An alias or a variable that only the host has, or a template that no call can choose.
  signature,  ///< A host function. It still takes part in overloading, and can't be called.
  trap,   ///< A function whose body is the host's, kept as far as its result needs. A call fails.
  whole,  ///< For a record, with those of its members that are kept.
};

/// What kept code names and the source's headers don't declare.
struct Lacks {
  std::set<std::string> std_names;
  bool cuda_std = false;
  bool thrust = false;
  /// Such as `cudaMalloc`.
  std::set<std::string> runtime_functions;

  /// Whether that added any.
  bool add(const Lacks& more) {
    const Lacks before = *this;
    std_names.insert(more.std_names.begin(), more.std_names.end());
    cuda_std = cuda_std || more.cuda_std;
    thrust = thrust || more.thrust;
    runtime_functions.insert(more.runtime_functions.begin(), more.runtime_functions.end());
    return !(*this == before);
  }
  friend bool operator==(const Lacks&, const Lacks&) = default;
};

struct Selection {
  /// By declaration.
  std::vector<Kept> kept;
  /// By declaration: the token that first reached it, or `kNone` for one that is kept unasked.
  std::vector<Index> reached_from;
  /// The first tokens of those parts of host functions that device code has the types of.
  std::set<Index> known_parts;
  /// The host's data members and functions whose names a `decltype` or its like has.
  std::set<Index> inspected;
  /// The names that a `decltype` or its like has a `->` after, or a `*` before.
  std::set<Symbol> followed_pointers;
  /// Whether kept code of the user's has a trait or a detector that overloading may decide.
  bool asks_about_types = false;
  /// Of the virtual functions that are kept, with 0 for a destructor.
  std::set<Symbol> virtual_names;
  Lacks lacks;
};

}  // namespace cukiln::source
