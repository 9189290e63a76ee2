#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "source/read/code.hpp"
#include "source/read/scopes.hpp"
#include "source/read/split.hpp"

namespace cukiln::source {

/// A preprocessed source, split into declarations that can be found by name.
struct Outline {
  /// `parts` follow each other.
  Outline(const std::vector<std::string_view>& parts,
          std::function<Author(std::string_view path)> author_of)
      : code(std::move(author_of)),
        syntax(code),
        declarations(split_declarations(code, syntax, code.append(parts))),
        scopes(code, syntax, declarations) {}

  const Declaration& operator[](Index index) const { return declarations[index]; }
  Index size() const { return static_cast<Index>(declarations.size()); }
  Author author_of(const Declaration& d) const { return code.file(d.tokens.begin).author; }

  Code code;
  Syntax syntax;
  std::vector<Declaration> declarations;
  Scopes scopes;
};

}  // namespace cukiln::source
