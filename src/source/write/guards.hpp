#pragma once

#include "source/write/host_code.hpp"

namespace cukiln::source {

/// Makes it an error to ask for the size or a trait of a class that holds a host type, or to ask
/// what the type of a host function or member is, wherever a placeholder would give the answer.
void guard_questions(const Outline& outline, Pruned& pruned);

}  // namespace cukiln::source
