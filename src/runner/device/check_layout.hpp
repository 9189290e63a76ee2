// What the runner and the hooks of a checked kernel pass to each other. Both compilers read this.
#pragma once

#include "layout.hpp"

namespace cukiln::runner::device {

/// A buffer or a variable. It has a cell of shadow memory for each granule of its bytes.
struct alignas(16) Region {
  Bits start;
  Bits bytes;
  Bits* cells;
  /// It starts with no contents.
  bool is_output;
  /// It is a buffer, with no other memory within `kGuardBytes` of it.
  bool is_guarded;
};

/// A cell's `thread` field: one of these two, or `kFirstThread` plus a thread's number in the grid.
constexpr Bits kNeverWritten = 0;
/// Written in an earlier launch, or only by atomics: no store can conflict with it.
constexpr Bits kSettled = 1;
constexpr Bits kFirstThread = 2;

struct Field {
  /// The largest value. 0 if the cell has no such field.
  Bits mask;
  int shift;

  CUKILN_RULE Bits in(Bits stamp) const { return stamp >> shift & mask; }
};

/// A cell is the stamp of the last plain store to its granule. The widths depend on the launch.
struct StampLayout {
  Field thread;
  /// The bytes that were stored, or a hash of them.
  Field value;
  /// The line that stored them.
  Field writer;
  /// The thread's clocks at the time, each held at its field's largest value.
  Field grid;
  Field cluster;
  Field block;
  Field group;
  /// These two are only for code with fences: the launch's time, held likewise, and whether a
  /// thread has since read the granule as it would read a flag.
  Field time;
  Field polled;
};

/// How many barriers a thread has passed. All threads pass those of their cluster and block, so
/// these are plain counts. Only some pass a barrier of a warp or of a group of warps, and then all
/// take one more than the highest `group` among them.
struct alignas(16) ThreadClocks {
  unsigned cluster;
  unsigned block;
  unsigned group;
  /// The time of its last release.
  unsigned released;
};

/// The scope of a release, as `ptx::Reach` numbers it.
enum Reach : unsigned { kToBlock, kToCluster, kToGrid, kReaches };

struct BlockClocks {
  /// One thread takes part in a grid barrier for its block.
  unsigned grid;
  /// Where the warps of a group find their highest clock.
  unsigned group;
  /// The time of its threads' last release that reached at least so far.
  unsigned released[kReaches];
  /// The time of their last read of a flag: anywhere, and in global memory.
  unsigned observed;
  unsigned observed_global;
  /// The highest `block` and `group` clocks at a release, as the high and the low half.
  Bits clocks_at_release;
};

/// `kFencedConflict` is a conflict that a fence could order.
enum Fault : int { kOutside, kMisaligned, kConflict, kFencedConflict, kUninitialized, kFaultKinds };

/// The faults of one kind at one site, and the one of them that has the lowest address.
struct FaultRecord {
  Bits count;
  /// Inverted, so that a record starts as zeros.
  Bits inverted_address;
  Bits thread;
  /// For a conflict, the other store's.
  Bits other_stamp;
  Bits lock;
};

struct LaunchNotes {
  /// Suppressed reads come from here, and suppressed writes go to `sink`.
  alignas(32) char zeros[32];
  alignas(32) char sink[32];
  /// The launch's time is the number of releases so far.
  Bits time;
  /// The time of the last one that reached the whole grid.
  unsigned released_to_grid;
  /// Two stores were taken as ordered because a clock had filled its field.
  Bits clock_ran_out;
};

struct Extent {
  unsigned x, y, z;
};

struct CheckState {
  /// Sorted by `start`. There is at least one, which may have no bytes. Null turns the hooks off.
  const Region* regions;
  unsigned region_count;
  /// A granule is 1, 2 or 4 bytes, and every store covers whole granules.
  int granule_shift;
  StampLayout stamp;
  /// Null if the launch has no barriers and no fences.
  ThreadClocks* thread_clocks;
  BlockClocks* block_clocks;
  /// `kFaultKinds` for each site.
  FaultRecord* records;
  LaunchNotes* notes;
  Extent grid;
  Extent cluster;
  unsigned block_threads;
  /// A `group` clock can order threads of different warps.
  bool has_group_barriers;
  /// An address that is far from every region may be valid.
  bool has_other_memory;
  /// The highest numbers in the launch. The threads of a child grid may have higher ones.
  Bits last_thread;
  Bits last_block;

  CUKILN_RULE ThreadClocks& clocks_of_thread(Bits number) const {
    return thread_clocks[number < last_thread ? number : last_thread];
  }
  CUKILN_RULE BlockClocks& clocks_of_block(Bits number) const {
    return block_clocks[number < last_block ? number : last_block];
  }
};

/// The bytes of a store, from the first.
struct alignas(16) StoredValue {
  Bits words[4];
};

}  // namespace cukiln::runner::device
