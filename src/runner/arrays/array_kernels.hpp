#pragma once

#include <cukiln/jit.hpp>
#include <cukiln/module.hpp>
#include <vector>

#include "runner/arrays/device_array.hpp"
#include "runner/job/job.hpp"
#include "runner/report/report.hpp"
#include "tuning/compare.hpp"
#include "tuning/stopwatch.hpp"

namespace cukiln::runner {

/// The shape for a kernel that strides over `count` elements.
LaunchConfig striding_over(std::int64_t count);

/// The compiled `device/arrays.cu`, with the stopwatch's kernels. It needs no GPU.
Module array_module(const Jit& jit);

/// Fills and verifies arrays on the GPU, with the kernels of `device/arrays.cu`.
class ArrayKernels {
 public:
  explicit ArrayKernels(const Jit& jit);

  void fill(const DeviceArray& array, const Uniform& uniform) const;
  void fill(const DeviceArray& array, const Normal& normal) const;
  void fill(const DeviceArray& array, const ArrayFile& file) const;
  /// Fills it with values that match no element of `expected`. With none, real ones are all NaN.
  void poison(const DeviceArray& array, const DeviceArray* expected) const;

  /// Each buffer needs its own `salt`.
  void set_guards(const DeviceArray& array, std::uint64_t salt) const;
  std::vector<std::int64_t> find_overruns(const DeviceArray& array, std::uint64_t salt) const;

  /// Fills in the report's mismatches. With `spec.sum`, they are those of the sums of `got`.
  void compare(const DeviceArray& got, const DeviceArray& expected, const ArraySpec& spec,
               ArrayReport& report) const;
  DeviceArray sums_of(const DeviceArray& partials, const Sum& sum) const;
  /// They are counted as `mismatches`.
  device::Tally find_nans(const DeviceArray& array) const;

  /// Of an array that was poisoned with nothing expected.
  std::uint64_t count_poison(const DeviceArray& array) const;

  std::uint64_t checksum(const DeviceArray& array) const;
  tuning::Stopwatch stopwatch() const;

 private:
  template <class Result, class... Args>
  Result gather(const char* kernel, std::int64_t count, const Args&... args) const;
  device::Rule rule_for(const DeviceArray& got, const DeviceArray& expected,
                        const ArraySpec& spec) const;
  void compare_elements(const DeviceArray& got, const DeviceArray& expected, const ArraySpec& spec,
                        ArrayReport& report) const;

  Module module_;
  /// Where the kernels that `gather` launches write their result.
  Buffer<device::Tally> result_{1};
};

}  // namespace cukiln::runner
