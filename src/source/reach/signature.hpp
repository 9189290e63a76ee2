#pragma once

#include <vector>

#include "source/read/outline.hpp"

namespace cukiln::source {

/// A function's declaration in the parts that name types. Any range may be empty.
struct SignatureParts {
  Range header;  ///< `template <...>`
  Range result;  ///< Before the name; or, for a conversion, in it.
  std::vector<Parameter> parameters;
  /// From the `)` to the body, the `=` or the `;`.
  Range suffix;
  /// From its body.
  bool deduces_result = false;

  /// All of them, with each parameter's type.
  std::vector<Range> all() const;
};

SignatureParts signature_parts(const Outline& outline, const Declaration& function);

}  // namespace cukiln::source
