#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runner/arrays/array_kernels.hpp"
#include "runner/arrays/device_array.hpp"
#include "runner/run/plan.hpp"
#include "runner/run/views.hpp"
#include "runner/run/watchdog.hpp"

namespace cukiln::runner {

struct Arrays {
  std::vector<DeviceArray> worked_on;
  std::vector<std::optional<DeviceArray>> expected;
};

/// What was at an address.
struct SavedMemory {
  SavedMemory(void* its_address, std::size_t bytes);
  void put_back() const;

  void* address;
  DeviceArray copy;
};

using Checksums = std::vector<std::uint64_t>;

/// A job's arrays on the GPU, with what each is expected to hold after the launches. It refers to
/// its constructor's arguments, and needs one context to be current for all its life.
class Workspace {
 public:
  /// Computes what is expected, by running the reference launches too, unless `prepared` has
  /// the arrays of a job with the same `data_key`. The arrays are then as `reset` leaves them.
  Workspace(const Plan& plan, const ArrayKernels& kernels, const TimeLimit& limit,
            Arrays prepared = {});
  Arrays release() && { return {std::move(arrays_), std::move(expected_)}; }

  const Job& job() const { return plan_.job; }

  /// Gives the arrays and the module's variables their initial contents again.
  void reset() const;
  void reset_variables() const;
  /// Returns when the launches are done. A `DriverError` names the one that failed.
  void run(const std::vector<LaunchSpec>& launches) const;
  void verify(ArrayId id, ArrayReport& report) const;
  void save(ArrayId id) const;
  const DeviceArray& array(ArrayId id) const { return arrays_[id]; }
  /// Of each of the job's arrays.
  std::vector<void*> addresses() const;

  /// With their kernels loaded. Here and in `run`, `launches` is the job's `reference`, its
  /// `launches`, or some of those.
  std::vector<Launch> bind(const std::vector<LaunchSpec>& launches) const;
  /// Of each buffer that has an `init`, and of each of the module's variables.
  Checksums checksums() const;
  /// The initial contents of those inputs whose checksums are no longer `fresh`.
  std::vector<SavedMemory> save_overwritten_inputs(const Checksums& fresh) const;
  void restore(const std::vector<SavedMemory>& inputs) const;

 private:
  const TextureViews& images_of(const std::vector<LaunchSpec>& launches) const;
  void make_arrays();
  void fill(const DeviceArray& array, const Contents& contents) const;
  void fill_from(const DeviceArray& array, const Formula& formula) const;
  void remember_variables();
  void initialize() const;
  void relocate(ArrayId id) const;
  void poison_and_guard() const;
  void expect_reference();
  void check_reference_nans(ArrayId id) const;
  bool is_given_nan() const;

  const Plan& plan_;
  const std::vector<ArraySpec>& specs_;
  const ArrayKernels& kernels_;
  const TimeLimit& limit_;
  /// A global is worked on in a copy, since `__constant__` memory is not for kernels to write.
  std::vector<DeviceArray> arrays_;
  std::vector<std::optional<DeviceArray>> expected_;
  /// As they were when the module was loaded.
  std::vector<SavedMemory> variables_;
  TextureViews images_;
  TextureViews reference_images_;
};

}  // namespace cukiln::runner
