#pragma once

#include <cukiln/program.hpp>
#include <functional>
#include <string>
#include <vector>

#include "cache/record.hpp"
#include "compile/compiler.hpp"
#include "store/pack.hpp"

namespace cukiln::compile {

struct Packed {
  store::Pack pack;
  /// As in `fill<7> of fill.cu for sm_90`.
  std::vector<std::string> modules;
  /// The user's files that the modules needed. One may be named more than once.
  std::vector<InputFile> inputs;
};

/// The architecture that `options` choose, or else what each GPU of `archs` would compile for.
std::vector<std::string> archs_to_pack(const ProgramOptions& options,
                                       const std::vector<std::string>& archs);

/// Compiles every request for each of `archs`, or for the one that its program chose.
/// `progress` is told how many are done, and of how many. Throws the first error.
Packed compile_pack(Compiler& compiler, const std::vector<RecordedProgram>& programs,
                    const std::vector<std::string>& archs,
                    const std::function<void(std::size_t, std::size_t)>& progress);

}  // namespace cukiln::compile
