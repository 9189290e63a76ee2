#pragma once

#include <optional>
#include <string>

#include "request/artifact.hpp"
#include "request/recipe.hpp"

namespace cukiln::compile::version1 {

/// The release that made version 1 packs compiled some programs wrongly. This tells what it did to
/// the artifact that such a pack holds for `recipe`, as in "left -dc code unlinked".
/// Nothing if the artifact is right. `roots` are those of the `PackSearch` that found it.
std::optional<std::string> mistake_in(const Artifact& artifact, const Recipe& recipe,
                                      const Roots& roots);

}  // namespace cukiln::compile::version1
