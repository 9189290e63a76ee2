#pragma once

#include "source/reach/reach.hpp"
#include "source/write/dialect.hpp"
#include "source/write/host_code.hpp"
#include "source/write/kernel_copies.hpp"
#include "source/write/text.hpp"

namespace cukiln::source {

/// What some kernels reach of a source, as NVRTC takes it. It refers to the outline and obstacles.
struct DeviceCode {
  /// `names` is as for `select_reached`.
  DeviceCode(const Outline& its_outline, Obstacles& its_obstacles, Range names,
             const NameFollower::Includes& includes, const std::vector<KernelCopy>& copies = {})
      : outline(its_outline),
        obstacles(its_obstacles),
        selection(select_reached(outline, obstacles, names, includes)),
        pruned(prune(outline, obstacles, selection)),
        dialect(respell_for_nvrtc(outline.code, outline.syntax, pruned.edits)),
        written(
            write_text(outline.code, pruned.edits, copy_kernels(outline, pruned.edits, copies))) {}

  const Outline& outline;
  Obstacles& obstacles;
  Selection selection;
  Pruned pruned;
  DialectNeeds dialect;
  DeviceText written;
};

}  // namespace cukiln::source
