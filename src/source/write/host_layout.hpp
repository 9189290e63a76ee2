#pragma once

#include "source/reach/obstacles.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// For a class that holds a host type. It loses the host's bases, becomes abstract so that there
/// can be no object of it, and gets a size that can be told, as `UnknownSize` says.
void hide_layout(const Outline& outline, Obstacles& obstacles, Index record, Edits& edits);

}  // namespace cukiln::source
