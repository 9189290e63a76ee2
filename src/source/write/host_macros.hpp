// The host's headers are set aside, and their macros with them.
#pragma once

#include <string>
#include <vector>

#include "source/read/directives.hpp"
#include "source/read/source_files.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

/// An `#if` that tests a macro which is not defined here, and may be under nvcc.
struct UnsettledTest {
  const Directive* condition = nullptr;
  std::string macro;
  /// The header that may define it. Empty for what nvcc includes by itself.
  std::string header;
  bool is_of_library = false;
};

/// Those that may bear on the kept code: they are in a file that has some, or in one that defines
/// a macro which it uses.
std::vector<UnsettledTest> unsettled_tests(const std::vector<const Directive*>& directives,
                                           const SourceFiles& files, const Code& code,
                                           const Edits& edits);

}  // namespace cukiln::source
