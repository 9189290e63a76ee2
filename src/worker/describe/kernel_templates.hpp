#pragma once

#include <vector>

#include "request/kernel_template.hpp"
#include "source/read/outline.hpp"

namespace cukiln::compile {

/// The user's kernel templates in order, with one entry for all the declarations of an overload.
std::vector<KernelTemplate> find_kernel_templates(const source::Outline& outline);

}  // namespace cukiln::compile
