// What an instruction does that matters to a check of global memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "ptx/instrument/statements.hpp"

namespace cukiln::ptx {

enum class Effect {
  none,
  // These five take a global or a generic address.
  load,
  /// `cp.async`, which reads global memory into shared memory.
  copy,
  store,
  /// A relaxed or releasing store, or an exchange: what it leaves does not depend on what was
  /// there.
  atomic_store,
  atomic_update,
  // It reads or writes global memory in a way that no hook can follow.
  opaque_read,
  opaque_write,
  // Barriers.
  warp_barrier,
  block_barrier,
  /// A barrier that has a thread count, and so may be for only some of the block's warps.
  group_barrier,
  group_arrival,
  cluster_barrier,
};

Effect effect_of(const Instruction& instruction);

/// What a load, a store or an atomic moves.
struct Width {
  /// As in `.f32`. Empty if it names no type.
  std::string_view type;
  std::uint32_t lane_bytes = 0;
  std::uint32_t lanes = 1;

  std::uint32_t bytes() const { return lane_bytes * lanes; }
};

Width width_of(const Instruction& instruction);

}  // namespace cukiln::ptx
