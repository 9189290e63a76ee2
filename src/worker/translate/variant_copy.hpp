#pragma once

#include <string>

#include "source/write/kernel_copies.hpp"

namespace cukiln::compile {

struct VariantCopy {
  source::KernelCopy copy;
  /// The kernel's name, with the copy's identifier in place of its own.
  std::string name;
};

/// What to write and to ask NVRTC for, for the name of a variant. `kernel` is its generic name with
/// the macros expanded. Throws `Rejection` if the source does not define such a kernel.
VariantCopy copy_for(const source::Outline& outline, const std::string& name, std::string kernel);

}  // namespace cukiln::compile
