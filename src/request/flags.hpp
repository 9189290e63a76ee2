#pragma once

#include <cukiln/program.hpp>
#include <string>
#include <vector>

#include "request/flag_rules.hpp"
#include "request/options.hpp"

namespace cukiln::compile {

/// A user's options, which may be nvcc's flags, once they are read.
struct Flags {
  /// Empty for the GPU's own. Then `named_archs` holds any that the flags name.
  std::string arch;
  std::vector<std::string> named_archs;
  /// Absolute, in search order.
  std::vector<std::string> include_dirs;
  CompileOptions options;
  /// What gave `include_dirs` and `options`, in the order in which it was written. Each has one
  /// macro or one resolved path, where the user may have written a list.
  std::vector<Flag> in_order;
  /// One for each flag that was ignored.
  std::vector<std::string> notes;
};

/// Throws `ArgumentError`, naming the flag, for one that asks for what cukiln does not do.
/// A flag that it does not know goes to NVRTC.
Flags read_flags(const ProgramOptions& options);

/// Removes the flags that turn `setting` on, however they are spelled. Tells if there were any.
bool remove_flags_for(bool CompileOptions::*setting, ProgramOptions& options);

}  // namespace cukiln::compile
