#pragma once

#include "request/artifact.hpp"

namespace cukiln::compile {

/// Throws `Rejection` if the kernel is a variant, and a parameter can't hold the constant that its
/// name gives it. Only the compile tells the parameters' types.
void check_variant_values(const CompiledKernel& kernel);

}  // namespace cukiln::compile
