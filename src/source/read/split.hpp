#pragma once

#include <vector>

#include "source/read/declaration.hpp"
#include "source/read/syntax.hpp"

namespace cukiln::source {

/// The declarations of `range` in order, each before those inside it, and without their scopes.
/// Each token lies in one of them, whatever the tokens are.
std::vector<Declaration> split_declarations(const Code& code, Syntax& syntax, Range range);

}  // namespace cukiln::source
