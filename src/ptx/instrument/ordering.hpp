// An instruction's part in ordering two threads without a barrier. One thread releases its earlier
// stores and sets a flag, and the other observes that flag.
#pragma once

#include <optional>

#include "ptx/instrument/statements.hpp"

namespace cukiln::ptx {

/// The scope of a release. The hooks get its number.
enum class Reach { block, cluster, grid };

struct Ordering {
  /// It is a fence or a release, as an arrival at an `mbarrier` or at a cluster's barrier is too.
  std::optional<Reach> releases;
  /// It is a read that can see a flag change. No acquire is asked for, since much working code, the
  /// CUDA Programming Guide's own reduction included, has a fence only on the writer's side.
  bool observes = false;
};

Ordering ordering_of(const Instruction& instruction);

}  // namespace cukiln::ptx
