// Leaves out what is not reached, and puts placeholders where kept code has something of the
// host's. Device code that really uses a placeholder fails to compile or to assemble.
#pragma once

#include <string_view>
#include <vector>

#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// A function template with no definition. The body of each `Kept::trap` function calls it.
constexpr std::string_view kHostBody = "__cukiln_host_body";
/// Starts the message of the assertion that guards the size of a class that holds a host type.
constexpr std::string_view kUnknownSize = "the size of a class that holds a host type is unknown";

/// Declares the placeholders.
std::string placeholder_declarations();

struct Pruned {
  Edits edits;
  /// The function for each argument of `kHostBody`.
  std::vector<Index> trapped{};
  /// The kept records whose layout is unknown.
  std::vector<Index> host_records{};
};

Pruned prune(const Outline& outline, Obstacles& obstacles, const Selection& selection);

}  // namespace cukiln::source
