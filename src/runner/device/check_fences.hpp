// Whether a fence could order two stores that no barrier orders. It could if, after the first
// store,
//
//   1. its thread made a release, or passed a barrier with a thread of its block that then made
//   one;
//   2. its block made a release whose scope has the second thread in it; and
//   3. the second thread's block read a flag, later than some release, and before the second store.
//
// A store may also be the flag itself, as when a lock is handed on. Once it has been read as one,
// it is enough that its block has made such a release at any time. Which flag was read is not
// followed, so this may excuse a race, but it never blames code that is ordered.
#pragma once

#include "check_layout.hpp"

namespace cukiln::runner::device {

/// `Thread` is as for `CheckRules`.
template <class Thread>
class FenceRules {
 public:
  CUKILN_RULE FenceRules(const CheckState& state, Thread thread) : state_(state), thread_(thread) {}

  /// Before the instruction, whose fence then publishes these records along with the stores.
  CUKILN_RULE void release(unsigned reach) const {
    const unsigned now = narrowed(thread_.add(&state_.notes->time, 1) + 1);
    ThreadClocks& own =
        state_.clocks_of_thread(thread_.block() * state_.block_threads + thread_.rank());
    BlockClocks& block = state_.clocks_of_block(thread_.block());
    thread_.raise(&own.released, now);
    thread_.raise(&block.clocks_at_release, Bits{own.block} << 32 | own.group);
    for (unsigned to = kToBlock; to <= reach; ++to) thread_.raise(&block.released[to], now);
    if (reach == kToGrid) thread_.raise(&state_.notes->released_to_grid, now);
  }

  /// After the instruction.
  CUKILN_RULE void observe(bool is_global) const {
    thread_.flush();  // or the time could be read before the flag
    const unsigned now = narrowed(thread_.read(&state_.notes->time));
    BlockClocks& block = state_.clocks_of_block(thread_.block());
    thread_.raise(&block.observed, now);
    if (is_global) thread_.raise(&block.observed_global, now);
  }

  /// `stamp` is that of the first store, by thread `other`. The second is this thread's, now.
  CUKILN_RULE bool could_order(Bits stamp, Bits other, bool shares_cluster) const {
    const StampLayout& layout = state_.stamp;
    const Bits other_block = other / state_.block_threads;
    const BlockClocks& theirs = state_.clocks_of_block(other_block);
    const BlockClocks& ours = state_.clocks_of_block(thread_.block());
    const bool is_flag = layout.polled.in(stamp) != 0;
    const Bits since = is_flag ? 0 : layout.time.in(stamp);
    const auto is_later = [&](const unsigned& time) { return thread_.read(&time) > since; };

    const Bits clocks_at_store = layout.block.in(stamp) << 32 | layout.group.in(stamp);
    if (!is_flag && !is_later(state_.clocks_of_thread(other).released) &&
        thread_.read(&theirs.clocks_at_release) <= clocks_at_store) {
      return false;
    }
    if (other_block == thread_.block()) {
      return is_later(theirs.released[kToBlock]) && is_later(ours.observed);
    }
    if (state_.cluster.x * state_.cluster.y * state_.cluster.z == 1) {
      return is_later(theirs.released[kToGrid]) && is_later(ours.observed_global);
    }
    // On both sides, another block of the cluster may pass the signal on.
    return is_later(theirs.released[kToCluster]) && is_later(ours.observed) &&
           (shares_cluster || is_later(state_.notes->released_to_grid));
  }

 private:
  // The largest value is later than any stamp, whose field for the time is narrower.
  CUKILN_RULE static unsigned narrowed(Bits time) {
    return time < ~0U ? static_cast<unsigned>(time) : ~0U;
  }

  const CheckState& state_;
  Thread thread_;
};

}  // namespace cukiln::runner::device
