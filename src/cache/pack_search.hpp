#pragma once

#include <string>

#include "request/inputs.hpp"
#include "support/digest.hpp"

namespace cukiln::compile {

/// Where a pack may hold a request, and what the paths of that entry's inputs start from.
struct PackSearch {
  Digest key;
  Roots roots;
};

/// One of the artifacts under a key.
struct PackedBuild {
  std::string arch;
  Digest id;
};

}  // namespace cukiln::compile
