#pragma once

#include "source/read/declaration.hpp"
#include "source/read/syntax.hpp"

namespace cukiln::source {

/// Reads a record, a typedef, a variable or a function, from `d.specifiers` on. `d.tokens.end` is
/// the limit, and becomes the end. `class_name` is that of the class around it, or 0.
void read_declarators(const Code& code, const Syntax& syntax, Declaration& d, Symbol class_name);

/// `at` itself if no `requires` is there.
Index after_requires_clause(const Code& code, const Syntax& syntax, Index at);

}  // namespace cukiln::source
