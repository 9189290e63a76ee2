// A launch for the device's rules, with threads that take turns on the host.
#pragma once

#include <algorithm>
#include <utility>

#include "runner/check/stamp_layout.hpp"
#include "runner/device/check_rules.hpp"

namespace cukiln::runner::device {

constexpr Bits kOutput = 0x1000'0000;
constexpr Bits kInput = 0x2000'0000;
constexpr Bits kWorkspace = 0x3000'0000;
constexpr Bits kShared = 0x4000'0000;
constexpr Bits kRegionBytes = 64;
constexpr unsigned kBlockThreads = 64;

struct HostThread {
  Bits number;
  unsigned highest = 0;

  Bits block() const { return number / kBlockThreads; }
  unsigned rank() const { return number % kBlockThreads; }
  static bool is_global(Bits address) { return address != kShared; }
  static bool is_constant(Bits) { return false; }
  static Bits grid_workspace() { return kWorkspace; }
  unsigned highest_in_warp(unsigned, unsigned) const { return highest; }
  template <class T>
  static T read(const T* place) {
    return *place;
  }
  static Bits exchange(Bits* place, Bits value) { return std::exchange(*place, value); }
  static void replace(Bits* place, Bits old, Bits value) {
    *place = *place == old ? value : *place;
  }
  static Bits add(Bits* place, Bits value) { return std::exchange(*place, *place + value); }
  template <class T>
  static void raise(T* place, T value) {
    *place = std::max(*place, value);
  }
  static void flush() {}
};

inline ptx::Instrumented code_with_barriers(std::uint32_t narrowest_write) {
  ptx::Instrumented code;
  code.narrowest_write = narrowest_write;
  code.has_warp_barriers = code.has_block_barriers = code.has_cluster_barriers = true;
  return code;
}

/// Four blocks in clusters of two.
struct HostGrid {
  static constexpr unsigned kThreads = 4 * kBlockThreads;

  explicit HostGrid(const ptx::Instrumented& code = code_with_barriers(4))
      : state{regions,
              2,
              granule_shift_for(code),
              stamp_layout_for(code, kThreads, true),
              thread_clocks,
              block_clocks,
              records,
              &notes,
              {4, 1, 1},
              {2, 1, 1},
              kBlockThreads,
              false,
              false,
              kThreads - 1,
              3} {}

  CheckRules<HostThread> thread(Bits number) const { return {state, {number}}; }

  /// Whether it conflicted.
  bool store(Bits number, Bits offset, Bits value, unsigned bytes = 4) {
    const Bits before = records[kConflict].count;
    thread(number).store({kOutput + offset, 0, false, bytes}, 0, {{value}},
                         state.stamp.time.mask != 0);
    return records[kConflict].count > before;
  }

  /// For the first lanes of a warp, or all of them.
  void sync_warp(unsigned first, unsigned lanes) {
    unsigned highest = 0;
    for (unsigned n = first; n < first + lanes; ++n)
      highest = std::max(highest, thread_clocks[n].group);
    for (unsigned n = first; n < first + lanes; ++n)
      CheckRules<HostThread>(state, {n, highest}).warp_barrier(0);
  }

  /// For a warp, a block, a cluster or the grid, by its number of threads.
  void sync(unsigned first, unsigned size) {
    if (size == 32) return sync_warp(first, size);
    for (unsigned n = first; n < first + size; ++n) {
      size == 128 ? thread(n).cluster_barrier() : thread(n).block_barrier();
      if (size == kThreads && n % kBlockThreads == 0)
        thread(n).atomic({kWorkspace + 4, 0, true, 4}, true);
    }
  }

  Bits cells[2][kRegionBytes] = {};
  Region regions[2] = {{kOutput, kRegionBytes, cells[0], true, true},
                       {kInput, kRegionBytes, cells[1], false, true}};
  ThreadClocks thread_clocks[kThreads] = {};
  BlockClocks block_clocks[4] = {};
  FaultRecord records[kFaultKinds] = {};
  LaunchNotes notes{};
  CheckState state;
};

}  // namespace cukiln::runner::device
