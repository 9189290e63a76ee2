#pragma once

#include <string>
#include <vector>

#include "request/artifact.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// Finds the object's kernels and variables. Throws `Rejection` if a name is not among them.
Artifact describe(Object object);

/// A sentence for someone who asked for a kernel that is not there.
std::string list_of_kernels(std::vector<std::string> plain, std::vector<std::string> templates);

}  // namespace cukiln::compile
