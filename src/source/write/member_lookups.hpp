#pragma once

#include <vector>

#include "source/reach/selection.hpp"
#include "source/read/outline.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// A `T::name`, `object.name` or `pointer->name` whose failure may be no error, but an answer.
struct MemberLookup {
  Range owner;
  Index name = kNone;
  bool is_type = false;  ///< The owner is a template's parameter, and not an expression.
};

/// Those in the kept templates of the user and of the stand-ins. One comes after those inside it.
std::vector<MemberLookup> member_lookups(const Outline& outline, const Selection& selection,
                                         const Edits& edits);

}  // namespace cukiln::source
