#pragma once

#include "ptx/outline.hpp"
#include "request/artifact.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// With its type from the probes, or else from its template's declaration, or else from the PTX.
Variable describe_variable(const ptx::Declaration& declared, std::string name,
                           const Object& object);

}  // namespace cukiln::compile
