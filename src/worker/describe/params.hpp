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

/// There must be one for each parameter, or they are ignored.
void add_layouts(std::vector<Param>& params, const std::vector<Type>& layouts);

}  // namespace cukiln::compile
