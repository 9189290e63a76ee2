#pragma once

#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// To nvcc, `T{x}` is no substitution failure if it narrows `x` for a constructor. To NVRTC it is.
/// This casts the arguments in a `decltype` or a `requires` so that such a call doesn't narrow.
void allow_narrowing_constructors(const Outline& outline, const Obstacles& obstacles,
                                  const Selection& selection, Edits& edits);

}  // namespace cukiln::source
