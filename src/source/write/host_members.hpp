#pragma once

#include <set>

#include "source/write/host_code.hpp"

namespace cukiln::source {

/// A class loses what it inherits from a host type, and those of its members that can't be
/// declared. This makes it an error for a detector to look for one, which would else find nothing.
///
/// The class gets a marker for each such name that a detector has, and the detector looks for the
/// marker first. `undeclared` is as in `HostFunctions`.
void guard_members(const Outline& outline, Obstacles& obstacles, const Selection& selection,
                   const std::set<Index>& undeclared, Pruned& pruned);

}  // namespace cukiln::source
