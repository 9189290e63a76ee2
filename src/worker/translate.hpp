#pragma once

#include <string>
#include <vector>

#include "source/kernels.hpp"
#include "worker/header_files.hpp"
#include "worker/nvidia/frontend.hpp"
#include "worker/nvidia/nvrtc.hpp"

namespace cukiln::compile {

struct Translation {
  NvrtcOutput output;
  /// The host code that was left out, a line for each piece.
  std::vector<std::string> set_aside;
  /// Those that were compiled, also where a macro or a header declares them.
  std::vector<source::KernelDeclaration> kernels;
};

/// CUDA C++ as the user wrote it, to PTX and a cubin. Every file is read through `files`.
/// The recipe's folders include the toolkit's.
Translation translate(Frontend& frontend, const Recipe& recipe,
                      const std::vector<std::string>& expressions, HeaderFiles& files,
                      bool expect_more);

}  // namespace cukiln::compile
