// nvcc reads GCC's dialect of C++, and NVRTC a stricter one.
#pragma once

#include <string>
#include <vector>

#include "source/read/syntax.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

struct Refusal {
  Index token = 0;
  std::string reason;
};

struct DialectNeeds {
  /// For `[[no_unique_address]]` or designated initializers, which GCC has in every dialect.
  bool cxx20 = false;
  /// What NVRTC would take to mean something else.
  std::vector<Refusal> refusals;
};

/// Respells the kept tokens, so that they mean to NVRTC what they mean to nvcc.
DialectNeeds respell_for_nvrtc(const Code& code, const Syntax& syntax, Edits& edits);

}  // namespace cukiln::source
