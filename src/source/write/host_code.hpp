// Leaves out what is not reached, and puts placeholders where kept code has something of the
// host's. Device code that really uses a placeholder fails to compile or to assemble.
#pragma once

#include <vector>

#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"
#include "source/write/edits.hpp"
#include "source/write/helper_templates.hpp"
#include "source/write/placeholders.hpp"

namespace cukiln::source {

struct Pruned {
  Edits edits;
  Placeholders placeholders;
  /// The function for each argument of `kHostBody`.
  std::vector<Index> trapped{};
  /// The kept records whose layout is unknown.
  std::vector<Index> host_records{};
};

Pruned prune(const Outline& outline, Obstacles& obstacles, const Selection& selection);

}  // namespace cukiln::source
