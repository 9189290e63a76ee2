#pragma once

#include <cukiln/program.hpp>
#include <string>
#include <vector>

namespace cukiln::compile {

/// A user's options, which may be nvcc's, as NVRTC needs them.
struct Flags {
  /// Empty for the GPU's own.
  std::string arch;
  std::vector<std::string> include_dirs;
  /// Each in its long form, as in `--define-macro=N=4`.
  std::vector<std::string> options;
  /// One for each flag that was ignored.
  std::vector<std::string> notes;
};

/// Throws `ArgumentError`, naming the flag, for one that asks for what cukiln does not do.
/// A flag that it does not know goes to NVRTC.
Flags read_flags(const ProgramOptions& options);

}  // namespace cukiln::compile
