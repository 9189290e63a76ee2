#pragma once

#include <string>

#include "request/artifact.hpp"

namespace cukiln::compile {

/// What to load on a GPU: the artifact's cubin, or else its PTX. Null if neither runs there. The
/// PTX of a linked program is usually only a part of it, and is then never chosen.
const std::string* loadable_code(const Artifact& artifact, int capability);

}  // namespace cukiln::compile
