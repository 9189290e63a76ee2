#pragma once

#include <string>
#include <vector>

#include "source/reach/obstacles.hpp"
#include "source/read/directives.hpp"
#include "source/read/source_files.hpp"

namespace cukiln::source {

/// A line for each piece of the user's host code, as in `k.cu(40): host function main`, by file
/// and line with the source file first. A last line counts what is past the first thousand.
std::vector<std::string> list_set_aside(const Outline& outline, Obstacles& obstacles,
                                        const std::vector<const Directive*>& directives,
                                        const SearchPath& search);

}  // namespace cukiln::source
