#pragma once

#include <cstdint>
#include <cukiln/buffer.hpp>
#include <cukiln/jit.hpp>
#include <vector>

#include "runner/check/faults.hpp"
#include "runner/run/workspace.hpp"

namespace cukiln::runner {

/// The device memory of a checked run: a cell for each granule of the job's buffers and the
/// module's variables, the threads' clocks, and the records of faults.
class Shadow {
 public:
  /// Throws `ArgumentError` if it does not fit. It refers to `checked`.
  Shadow(const Jit& jit, const CheckedPlan& checked, const Workspace& workspace);

  std::uint64_t bytes() const { return bytes_; }
  /// Sorted by address.
  const std::vector<NamedRegion>& regions() const { return regions_; }

  /// Makes the memory ready for a launch, and returns the state that the hooks need for it.
  device::CheckState begin(const LaunchSpec& launch);
  /// These two tell of the launch that was last begun.
  std::vector<device::FaultRecord> records() const { return records_.download(); }
  device::LaunchNotes notes() const { return notes_.download()[0]; }

  std::uint64_t count_never_written(ArrayId array) const;

 private:
  void allocate();

  const CheckedPlan& checked_;
  Module kernels_;
  int granule_shift_;
  std::vector<NamedRegion> regions_;
  /// For each region, and then for their end.
  std::vector<std::uint64_t> first_cells_{0};
  std::uint64_t bytes_ = 0;
  bool is_fresh_ = true;
  Buffer<device::Bits> cells_;
  Buffer<device::Region> table_;
  Buffer<device::ThreadClocks> thread_clocks_;
  Buffer<device::BlockClocks> block_clocks_;
  Buffer<device::FaultRecord> records_;
  Buffer<device::LaunchNotes> notes_;
};

}  // namespace cukiln::runner
