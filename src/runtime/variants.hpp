#pragma once

#include <atomic>
#include <cukiln/kernel.hpp>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "compile/request_queue.hpp"
#include "runtime/constants.hpp"
#include "support/threads.hpp"

namespace cukiln::detail {

/// The variants of a specialized kernel, by the values of its constants. None is ever dropped, so a
/// launch finds its own with no lock. Thread-safe.
class Variants {
 public:
  /// `generic` must outlive it. Throws `ArgumentError`.
  Variants(KernelState& generic, Constants constants, const SpecializeOptions& options);

  KernelState& generic() const { return generic_; }
  const Constants& constants() const { return constants_; }
  const SpecializeOptions& options() const { return options_; }

  /// The kernel to run: the variant, which it compiles if need be, or else the generic kernel.
  /// With `must_wait` it waits for the compiler, whatever the options say.
  KernelState& choose(const LaunchConfig& config, void** values, bool must_wait);
  /// That of the variant for a launch. It compiles nothing.
  std::string name_for(const LaunchConfig& config, void** values) const;

 private:
  struct Entry {
    Constants::Key key;
    /// Null until the compile is over. The next two are set before it.
    std::atomic<KernelState*> kernel = nullptr;
    std::uint64_t max_threads = 0;
    bool has_state = false;
    /// Under the mutex. Null unless a compile has been started and not taken up.
    std::shared_ptr<compile::PendingRequest> pending{};
  };

  /// The slot that has the launch's entry, or else the free one where it belongs. The mutex is
  /// held.
  std::atomic<Entry*>& slot_for(const Dim3& block, void** values);
  KernelState& choose_new(const LaunchConfig& config, void** values, bool must_wait);
  /// Null if there are too many.
  Entry* add(const Dim3& block, void** values);
  /// Null while it is being compiled.
  KernelState* build(Entry& entry, bool must_wait);
  KernelState& settle(Entry& entry, KernelState& kernel);
  /// `kernel`, which is the entry's, if it can run the launch. Otherwise the generic kernel.
  KernelState& usable(const Entry& entry, KernelState& kernel, const Dim3& block);
  std::string too_many_message();
  /// Only the first reason is logged.
  KernelState& generic_because(const std::string& reason);

  KernelState& generic_;
  const Constants constants_;
  const SpecializeOptions options_;
  /// A hash table that is at most half full. The hash's top bits are the position.
  std::vector<std::atomic<Entry*>> slots_;
  const int shift_;
  /// A launch with new values never runs the generic kernel meanwhile.
  const bool always_waits_;
  std::atomic<bool> has_warned_ = false;
  std::string generic_name_;
  ForkSafeMutex mutex_;
  std::list<Entry> entries_;
};

/// Throws `ArgumentError` for a kernel that is PTX, is linked in, or is older than C++11.
void check_can_specialize(const KernelState& kernel);

}  // namespace cukiln::detail
