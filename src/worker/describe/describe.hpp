#pragma once

#include <string>
#include <vector>

#include "request/artifact.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// Finds the object's kernels and variables. Throws `Rejection` if a name is not among them.
Artifact describe(Object object);

}  // namespace cukiln::compile
