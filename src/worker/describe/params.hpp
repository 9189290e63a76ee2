#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ptx/outline.hpp"
#include "request/artifact.hpp"

namespace cukiln::compile {

/// A kernel's parameters, without their names: sizes from its PTX, and the rest from its C++ types
/// where they are known.
std::vector<Param> params_of(const ptx::Entry& entry,
                             const std::optional<std::vector<std::string>>& cxx_types);

}  // namespace cukiln::compile
