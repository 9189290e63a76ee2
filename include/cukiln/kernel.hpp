#pragma once

#include <cukiln/export.h>

#include <array>
#include <cukiln/argument.hpp>
#include <cukiln/info.hpp>
#include <cukiln/launch_config.hpp>
#include <cukiln/signature.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

struct CUfunc_st;

namespace cukiln {

class Launch;
class Module;

namespace detail {
class KernelState;
class PendingKernel;
struct Access;
}  // namespace detail

struct SpecializeOptions {
  /// A launch with new values waits for their compile. Otherwise it runs the generic kernel, as it
  /// also does, with a warning, if the compile fails or there are too many variants.
  bool wait = true;
  /// How many sets of values may be compiled. A launch with one more throws `ArgumentError`.
  std::size_t max_variants = 64;

  friend bool operator==(const SpecializeOptions&, const SpecializeOptions&) = default;
};

/// A compiled kernel: a cheap, thread-safe handle that keeps its code alive.
/// It runs in the calling thread's current context or, with none, in device 0's primary context.
class CUKILN_API Kernel {
 public:
  /// Checks the shape and the arguments, throwing `ArgumentError`, and queues the kernel.
  template <class... Args>
  void launch(const LaunchConfig& config, const Args&... args) const {
    constexpr detail::Signature types = detail::Signature::of<Args...>();
    if constexpr (types.exists()) {
      if (launch_if_exact(types, config, detail::passed_value(args)...)) return;
    }
    launch_with(config, std::array<Argument, sizeof...(Args)>{Argument(args)...});
  }

  /// `launch`, for arguments whose number and types are known only at run time.
  void launch_with(const LaunchConfig& config, std::span<const Argument> args) const;

  /// A kernel that is launched like this one, and runs code in which the arguments for these
  /// parameters are constants. They are integers, bools, enums or floating-point values, and
  /// `"blockDim"` is the block's shape. Each new set of values is compiled when it is launched. The
  /// result's other members describe the generic kernel. Throws `ArgumentError`.
  Kernel specialize(const std::vector<std::string>& names,
                    const SpecializeOptions& options = {}) const;

  /// Starts a launch that is set up step by step.
  Launch prepare() const;
  /// A launch with all of it set. The arguments are checked as by `launch_with`.
  Launch prepare(const LaunchConfig& config, std::span<const Argument> args) const;

  /// Loads the code into the context now, and not at the first launch.
  /// A load waits for the kernels that are running there.
  void load() const;

  /// The `CUfunction` in the current context, for your own calls to the driver. It loads the
  /// kernel, and is valid while any handle to the kernel is.
  CUfunc_st* function() const;

  /// Valid while any handle to this kernel is.
  const KernelInfo& info() const;
  Module module() const;

  /// On the current GPU once the kernel is loaded, and until then on one of its architecture.
  Occupancy occupancy(Dim3 block, std::size_t shared_bytes = 0) const;
  /// The largest block that gives the highest occupancy.
  int suggested_block_size(std::size_t shared_bytes = 0) const;
  /// A block of about the suggested size, and a grid with a thread for each element of `problem`.
  /// If a side of `problem` is 0, a launch with the result does nothing.
  LaunchConfig config_for(Dim3 problem, std::size_t shared_bytes = 0) const;
  /// `grid_covering`, with the cluster that the kernel requires if it requires one.
  Dim3 grid_for(const Dim3& problem, const Dim3& block, const Dim3& cluster = {}) const;
  /// For a grid-stride loop: the block with the highest occupancy, and as many blocks as the
  /// current GPU holds at once. `shared_bytes` gives the dynamic shared memory for a number of
  /// threads. It loads the kernel.
  LaunchConfig config_filling_gpu(const std::function<std::size_t(int threads)>& shared_bytes = {},
                                  int max_threads = 1024) const;

 private:
  friend struct detail::Access;
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_(std::move(state)) {}

  template <class... Values>
  bool launch_if_exact(detail::Signature types, const LaunchConfig& config,
                       Values... values) const {
    std::array<void*, sizeof...(Values)> pointers{&values...};
    return launch_values(types, config, pointers.data());
  }
  /// Does nothing, and returns false, unless `types` are exactly those of the parameters.
  bool launch_values(detail::Signature types, const LaunchConfig& config, void** values) const;

  std::shared_ptr<detail::KernelState> state_;
};

/// A kernel that is being compiled in the background. Dropping it never blocks.
/// `try_get` and `get` throw what `Program::kernel` would have thrown, and do not load the kernel.
class CUKILN_API KernelFuture {
 public:
  /// Never waits for the compiler.
  std::optional<Kernel> try_get() const;
  /// Moves the compile to the front of the queue, and waits.
  Kernel get() const;
  /// Unless the compile is over, `try_get` and `get` throw `CancelledError` from now on, on every
  /// thread. The compile is dropped, or its worker is stopped, if no other caller wants it.
  void cancel() const;

 private:
  friend struct detail::Access;
  explicit KernelFuture(std::shared_ptr<detail::PendingKernel> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::PendingKernel> state_;
};

}  // namespace cukiln
