// What the lexer alone shows of a kernel template, which can save a compile. It sees the source and
// its headers in memory, but no header's file, and it expands no macro.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "request/recipe.hpp"

namespace cukiln::detail {

struct TemplateHeader {
  bool has_auto = false;
  /// Nothing if it has a pack, or if a macro or a comparison leaves the number in doubt.
  std::optional<std::size_t> param_count;
};

/// The `template <...>` of each declaration of a kernel with this identifier, in any namespace.
std::vector<TemplateHeader> template_headers_of(const compile::Recipe& recipe,
                                                std::string_view identifier);

}  // namespace cukiln::detail
