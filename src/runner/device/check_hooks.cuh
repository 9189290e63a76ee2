// The hooks that an instrumented module calls. Their PTX is pasted into that module.
#pragma once

#include "check_rules.hpp"

extern "C" {
__device__ cukiln::runner::device::CheckState cukiln_check_state;
}

namespace cukiln::runner::device {

struct GpuThread {
  CUKILN_RULE static Bits block() {
    return (Bits{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }

  CUKILN_RULE static unsigned rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }

  CUKILN_RULE static bool is_global(Bits address) {
    return __isGlobal(reinterpret_cast<const void*>(address));
  }

  /// The windows of constant memory and of a kernel's parameters may count as global too.
  CUKILN_RULE static bool is_constant(Bits address) {
    const auto* pointer = reinterpret_cast<const void*>(address);
    return __isConstant(pointer) || __isGridConstant(pointer);
  }

  /// Where `cooperative_groups/details/driver_abi.h` finds it.
  CUKILN_RULE static Bits grid_workspace() {
    Bits address;
    asm("{ .reg .b32 low, high;"
        "mov.u32 low, %%envreg2; mov.u32 high, %%envreg1; mov.b64 %0, {low, high}; }"
        : "=l"(address));
    return address;
  }

  /// A mask may name lanes that have exited, and the vote leaves them out.
  CUKILN_RULE static unsigned highest_in_warp(unsigned mask, unsigned value) {
    unsigned highest = value;
#pragma unroll 1
    for (unsigned lanes = __ballot_sync(mask, true); lanes != 0; lanes &= lanes - 1) {
      highest = max(highest, __shfl_sync(mask, value, __ffs(lanes) - 1));
    }
    return highest;
  }

  template <class T>
  CUKILN_RULE static T read(const T* place) {
    return *static_cast<const volatile T*>(in_global(place));
  }

  CUKILN_RULE static Bits exchange(Bits* place, Bits value) {
    return atomicExch(in_global(place), value);
  }

  CUKILN_RULE static void replace(Bits* place, Bits old, Bits value) {
    atomicCAS(in_global(place), old, value);
  }

  CUKILN_RULE static Bits add(Bits* place, Bits value) {
    return atomicAdd(in_global(place), value);
  }

  template <class T>
  CUKILN_RULE static void raise(T* place, T value) {
    atomicMax(in_global(place), value);
  }

  CUKILN_RULE static void flush() { __threadfence(); }

 private:
  // It spares each atomic the code for a generic address.
  template <class T>
  CUKILN_RULE static T* in_global(T* place) {
    __builtin_assume(__isGlobal(place));
    return place;
  }
};

CUKILN_RULE bool is_on() { return cukiln_check_state.regions != nullptr; }
CUKILN_RULE CheckRules<GpuThread> rules() { return {cukiln_check_state, {}}; }

// No kernel calls them here, and yet they must stay as they are declared.
#define CUKILN_HOOK __device__ __attribute__((used))

extern "C" {

CUKILN_HOOK Bits cukiln_check_load(Bits address, unsigned site, unsigned generic, unsigned bytes,
                                   unsigned alignment) {
  return is_on() ? rules().load({address, site, generic != 0, bytes}, alignment) : address;
}

CUKILN_HOOK Bits cukiln_check_store(Bits address, unsigned site, unsigned generic, unsigned bytes,
                                    unsigned writer, StoredValue value) {
  return is_on() ? rules().store({address, site, generic != 0, bytes}, writer, value) : address;
}

CUKILN_HOOK Bits cukiln_check_fenced_store(Bits address, unsigned site, unsigned generic,
                                           unsigned bytes, unsigned writer, StoredValue value) {
  return is_on() ? rules().store({address, site, generic != 0, bytes}, writer, value, true)
                 : address;
}

CUKILN_HOOK Bits cukiln_check_atomic(Bits address, unsigned site, unsigned generic, unsigned bytes,
                                     unsigned reads) {
  return is_on() ? rules().atomic({address, site, generic != 0, bytes}, reads != 0) : address;
}

CUKILN_HOOK void cukiln_check_release(Bits address, unsigned reach) {
  if (is_on()) rules().release(address, reach);
}
CUKILN_HOOK void cukiln_check_observe(Bits address, unsigned generic, unsigned bytes) {
  if (is_on()) rules().observe(address, generic != 0, bytes);
}
CUKILN_HOOK void cukiln_check_observe_shared() {
  if (is_on()) rules().observe_shared();
}
CUKILN_HOOK void cukiln_check_warp_barrier(unsigned mask) {
  if (is_on()) rules().warp_barrier(mask);
}
CUKILN_HOOK void cukiln_check_group_arrive() {
  if (is_on()) rules().group_arrive();
}
CUKILN_HOOK void cukiln_check_group_depart() {
  if (is_on()) rules().group_depart();
}
CUKILN_HOOK void cukiln_check_block_barrier() {
  if (is_on()) rules().block_barrier();
}
CUKILN_HOOK void cukiln_check_cluster_barrier() {
  if (is_on()) rules().cluster_barrier();
}

}  // extern "C"

}  // namespace cukiln::runner::device
