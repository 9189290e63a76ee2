#pragma once

#include <cukiln/jit.hpp>

#include "runtime/program_state.hpp"

namespace cukiln::detail {

/// For cukiln's own command, which needs more of a `Jit` than the public API gives.
struct JitAccess {
  /// The compiler behind `jit`, with its settings, caches and workers. `cukiln pack` plans its jobs
  /// with a `Jit` whose options set `record`, `may_compile` and `use_pack`, and then passes this to
  /// `compile_pack`.
  static compile::Compiler& compiler(const Jit& jit) { return jit.state_->services->compiler; }
};

}  // namespace cukiln::detail
