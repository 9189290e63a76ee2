// What a checked thread does at each access and barrier. The tests run these rules on the host.
#pragma once

#include "check_fences.hpp"
#include "check_layout.hpp"

namespace cukiln::runner::device {

struct Access {
  Bits address;
  unsigned site;
  bool is_generic;
  unsigned bytes;
};

/// `Thread` says who is running and supplies the atomics, as `GpuThread` does.
template <class Thread>
class CheckRules {
 public:
  CUKILN_RULE CheckRules(const CheckState& state, Thread thread) : state_(state), thread_(thread) {}

  /// These three return the address to use.
  CUKILN_RULE Bits load(const Access& access, unsigned alignment) const {
    if (access.bytes == 0) return access.address;
    const Target target = find(access, alignment);
    if (target.is_output) require_written(access, target.cells);
    return target.is_allowed ? access.address : address_of(state_.notes->zeros);
  }

  /// `has_fences` is a constant where this is inlined, so code with none does not grow by their
  /// rules.
  CUKILN_RULE Bits store(const Access& access, unsigned writer, const StoredValue& value,
                         bool has_fences = false) const {
    const Target target = find(access, access.bytes);
    if (target.cells != nullptr) stamp_cells(access, target.cells, writer, value, has_fences);
    return target.is_allowed ? access.address : address_of(state_.notes->sink);
  }

  CUKILN_RULE Bits atomic(const Access& access, bool reads) const {
    if (is_grid_barrier(access.address)) {
      ++block_clocks().grid;
      return access.address;
    }
    const Target target = find(access, access.bytes);
    if (target.is_output && reads) require_written(access, target.cells);
    for (unsigned at = 0; target.is_output && at < access.bytes; at += granule()) {
      Bits* cell = target.cells + (at >> state_.granule_shift);
      if (thread_.read(cell) == kNeverWritten) thread_.replace(cell, kNeverWritten, kSettled);
    }
    return target.is_allowed ? access.address : address_of(state_.notes->sink);
  }

  CUKILN_RULE void release(Bits address, unsigned reach) const {
    if (!is_grid_barrier(address)) fences().release(reach);
  }

  CUKILN_RULE void observe(Bits address, bool is_generic, unsigned bytes) const {
    if (is_grid_barrier(address)) return;
    const bool is_global = !is_generic || thread_.is_global(address);
    fences().observe(is_global);
    if (is_global) mark_as_polled(address, bytes);
  }

  CUKILN_RULE void observe_shared() const { fences().observe(false); }

  CUKILN_RULE void cluster_barrier() const { ++clocks().cluster; }

  CUKILN_RULE void block_barrier() const {
    ++clocks().block;
    clocks().group = 0;
  }

  CUKILN_RULE void warp_barrier(unsigned mask) const {
    clocks().group = thread_.highest_in_warp(mask, clocks().group) + 1;
  }

  CUKILN_RULE void group_arrive() const {
    thread_.raise(&block_clocks().group, clocks().group + 1);
  }

  CUKILN_RULE void group_depart() const { clocks().group = thread_.read(&block_clocks().group); }

 private:
  struct Target {
    CUKILN_RULE explicit Target(bool allowed) : is_allowed(allowed) {}

    bool is_allowed;
    bool is_output = false;
    /// From that of the access's first byte. Null if the access is in no region, or not allowed.
    Bits* cells = nullptr;
  };

  CUKILN_RULE static Bits address_of(const char* place) { return reinterpret_cast<Bits>(place); }
  CUKILN_RULE static Bits held(Bits value, Field field) {
    return (value < field.mask ? value : field.mask) << field.shift;
  }

  CUKILN_RULE unsigned granule() const { return 1U << state_.granule_shift; }
  CUKILN_RULE Bits number() const {
    return thread_.block() * state_.block_threads + thread_.rank();
  }
  CUKILN_RULE ThreadClocks& clocks() const { return state_.clocks_of_thread(number()); }
  CUKILN_RULE BlockClocks& block_clocks() const { return state_.clocks_of_block(thread_.block()); }
  CUKILN_RULE FenceRules<Thread> fences() const { return {state_, thread_}; }

  CUKILN_RULE void note(Bits& flag) const {
    if (thread_.read(&flag) == 0) thread_.exchange(&flag, 1);
  }

  // Cooperative groups build the grid's barrier from an atomic on 8 bytes of the driver's.
  CUKILN_RULE bool is_grid_barrier(Bits address) const {
    return state_.stamp.grid.mask != 0 && address - thread_.grid_workspace() < 8;
  }

  // The last that starts at the address or before it, or else the first.
  CUKILN_RULE const Region* region_near(Bits address) const {
    const Region* region = state_.regions;
    for (unsigned count = state_.region_count; count > 1; count -= count / 2) {
      if (region[count / 2].start <= address) region += count / 2;
    }
    return region;
  }

  CUKILN_RULE Target find(const Access& access, unsigned alignment) const {
    if (access.is_generic && !thread_.is_global(access.address)) return Target(true);
    const Region* region = region_near(access.address);
    const Bits offset = access.address - region->start;
    if (offset >= region->bytes || access.bytes > region->bytes - offset) {
      const bool is_allowed = is_valid_elsewhere(access);
      if (!is_allowed) record(access.site, kOutside, access.address, 0);
      return Target(is_allowed);
    }
    if ((access.address & (alignment - 1)) != 0) {
      record(access.site, kMisaligned, access.address, 0);
      return Target(false);
    }
    Target target(true);
    target.is_output = region->is_output;
    target.cells = region->cells + (offset >> state_.granule_shift);
    return target;
  }

  CUKILN_RULE bool is_valid_elsewhere(const Access& access) const {
    if (is_grid_barrier(access.address)) return true;
    if (access.is_generic && thread_.is_constant(access.address)) return true;
    if (!state_.has_other_memory) return false;
    constexpr Bits kNear = kGuardBytes;
    for (unsigned at = 0; at < state_.region_count; ++at) {
      const Region& region = state_.regions[at];
      if (region.is_guarded && access.address - region.start + kNear < region.bytes + 2 * kNear) {
        return false;
      }
    }
    return access.address >= kNear;
  }

  CUKILN_RULE void require_written(const Access& access, const Bits* cells) const {
    for (unsigned at = 0; at < access.bytes; at += granule()) {
      if (thread_.read(cells + (at >> state_.granule_shift)) != kNeverWritten) continue;
      return record(access.site, kUninitialized, access.address + at, 0);
    }
  }

  CUKILN_RULE void mark_as_polled(Bits address, unsigned bytes) const {
    const StampLayout& layout = state_.stamp;
    const Region* region = region_near(address);
    const Bits offset = address - region->start;
    if (offset >= region->bytes || bytes > region->bytes - offset) return;
    for (unsigned at = 0; at < bytes; at += granule()) {
      Bits* cell = region->cells + ((offset + at) >> state_.granule_shift);
      const Bits stamp = thread_.read(cell);
      if (layout.thread.in(stamp) < kFirstThread || layout.polled.in(stamp) != 0) continue;
      thread_.replace(cell, stamp, stamp | held(1, layout.polled));
    }
  }

  // One exchange both leaves this store's stamp and fetches the last one, so no race goes unseen.
  CUKILN_RULE void stamp_cells(const Access& access, Bits* cells, unsigned writer,
                               const StoredValue& value, bool has_fences) const {
    const Bits time = has_fences ? held(thread_.read(&state_.notes->time), state_.stamp.time) : 0;
    const Bits common = stamp_with_no_value(writer) | time;
    unsigned recorded = 0;  // a bit for each kind of fault
    for (unsigned at = 0; at < access.bytes; at += granule()) {
      const Bits mine = common | digest(value, at) << state_.stamp.value.shift;
      const Bits last = thread_.exchange(cells + (at >> state_.granule_shift), mine);
      if (!conflicts(last, mine)) continue;
      const Fault fault = has_fences && could_be_fenced(last) ? kFencedConflict : kConflict;
      if ((recorded >> fault & 1) == 0) record(access.site, fault, access.address + at, last);
      recorded |= 1U << fault;
    }
  }

  CUKILN_RULE Bits stamp_with_no_value(unsigned writer) const {
    const StampLayout& layout = state_.stamp;
    const Bits stamp = held(kFirstThread + number(), layout.thread) | held(writer, layout.writer);
    if (state_.thread_clocks == nullptr) return stamp;
    const ThreadClocks own = clocks();
    const Bits grid = layout.grid.mask != 0 ? block_clocks().grid : 0;
    return stamp | held(grid, layout.grid) | held(own.cluster, layout.cluster) |
           held(own.block, layout.block) | held(own.group, layout.group);
  }

  // The granule at a byte of the value, or its hash if the field is narrower.
  CUKILN_RULE Bits digest(const StoredValue& value, unsigned at) const {
    const Bits low = at < 8 ? value.words[0] : value.words[1];
    const Bits high = at < 24 ? value.words[2] : value.words[3];
    const Bits all = (Bits{1} << 8 * granule()) - 1;
    const Bits bytes = (at < 16 ? low : high) >> 8 * (at % 8) & all;
    const Bits mask = state_.stamp.value.mask;
    return mask >= all ? bytes : (bytes ^ bytes >> 16) * 0x9E3779B97F4A7C15 >> 32 & mask;
  }

  CUKILN_RULE bool conflicts(Bits last, Bits mine) const {
    const StampLayout& layout = state_.stamp;
    const Bits other = layout.thread.in(last);
    return other >= kFirstThread && other != layout.thread.in(mine) &&
           layout.value.in(last) != layout.value.in(mine) && !is_ordered(last, mine);
  }

  CUKILN_RULE bool is_ordered(Bits last, Bits mine) const {
    const StampLayout& layout = state_.stamp;
    const Bits other = layout.thread.in(last)-kFirstThread;
    const Bits rank = other - thread_.block() * state_.block_threads;
    const bool same_block = rank < state_.block_threads;
    const bool same_warp = same_block && rank / 32 == thread_.rank() / 32;
    bool ran_out = false;
    const auto has_advanced = [&](Field clock) {
      ran_out = ran_out || (clock.mask != 0 && clock.in(last) == clock.mask);
      return clock.in(last) < clock.in(mine);
    };
    if (has_advanced(layout.grid) || (same_block && has_advanced(layout.block)) ||
        ((same_warp || (same_block && state_.has_group_barriers)) && has_advanced(layout.group)) ||
        (layout.cluster.mask != 0 && shares_cluster(other) && has_advanced(layout.cluster))) {
      return true;
    }
    if (ran_out) note(state_.notes->clock_ran_out);
    return ran_out;
  }

  CUKILN_RULE bool could_be_fenced(Bits last) const {
    const Bits other = state_.stamp.thread.in(last)-kFirstThread;
    return fences().could_order(last, other, shares_cluster(other));
  }

  CUKILN_RULE bool shares_cluster(Bits other_thread) const {
    const Extent &grid = state_.grid, &cluster = state_.cluster;
    Bits other = other_thread / state_.block_threads;
    Bits own = thread_.block();
    if (other % grid.x / cluster.x != own % grid.x / cluster.x) return false;
    other /= grid.x;
    own /= grid.x;
    return other % grid.y / cluster.y == own % grid.y / cluster.y &&
           other / grid.y / cluster.z == own / grid.y / cluster.z;
  }

  // The lowest address is the same in every run, and lies nearest to a buffer that was overrun.
  // A thread stops waiting for the lock as soon as a lower address than its own is recorded.
  CUKILN_RULE void record(unsigned site, Fault fault, Bits address, Bits other_stamp) const {
    FaultRecord& record = state_.records[site * kFaultKinds + fault];
    thread_.add(&record.count, 1);
    const Bits inverted = ~address;
    while (thread_.read(&record.inverted_address) < inverted) {
      if (thread_.read(&record.lock) != 0 || thread_.exchange(&record.lock, 1) != 0) continue;
      thread_.flush();
      if (thread_.read(&record.inverted_address) < inverted) {
        thread_.exchange(&record.inverted_address, inverted);
        thread_.exchange(&record.thread, number());
        thread_.exchange(&record.other_stamp, other_stamp);
      }
      thread_.flush();
      thread_.exchange(&record.lock, 0);
    }
  }

  const CheckState& state_;
  Thread thread_;
};

}  // namespace cukiln::runner::device
