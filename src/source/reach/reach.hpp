#pragma once

#include "source/reach/names.hpp"
#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"

namespace cukiln::source {

/// What is reached from `names`, which are tokens after the source's, and from the user's own
/// kernels and device variables. With no names, that includes the source file's templates.
Selection select_reached(const Outline& outline, Obstacles& obstacles, Range names,
                         const NameFollower::Includes& includes);

}  // namespace cukiln::source
