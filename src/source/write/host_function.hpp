#pragma once

#include "source/reach/selection.hpp"
#include "source/read/outline.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// Keeps a declaration of a host function, with placeholders for the types that device code lacks.
void keep_signature(const Outline& outline, const Selection& selection, const Declaration& function,
                    Edits& edits);

/// Whether it has a place in a virtual table, which any object of its class refers to.
bool may_be_virtual(const Outline& outline, const Selection& selection,
                    const Declaration& function);

}  // namespace cukiln::source
