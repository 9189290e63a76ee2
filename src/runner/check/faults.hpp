// What the device recorded, and its translation into findings. None of this needs a GPU.
#pragma once

#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runner/check/checked_plan.hpp"
#include "runner/check/report.hpp"
#include "runner/device/check_layout.hpp"

namespace cukiln::runner {

/// A buffer, or a variable of the module.
struct NamedRegion {
  std::string name;
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  /// Nothing for a variable that the job does not describe, whose elements count as bytes.
  std::optional<ArrayId> array;
};

struct RecordedFault {
  /// A position in `Job::launches`.
  std::size_t launch = 0;
  std::size_t site = 0;
  device::Fault kind = device::kOutside;
  std::uint64_t count = 0;
  std::uint64_t address = 0;
  /// Its number in the grid.
  std::uint64_t thread = 0;
  /// These are for a conflict.
  std::uint64_t other_thread = 0;
  std::optional<std::size_t> other_site{};
  /// A fence could order the two stores.
  bool is_fenced = false;
};

/// Whether the launches may write global memory with no hook.
bool has_unseen_writes(const CheckedPlan& checked);

/// Adds findings and warnings to `report`. `never_written` has a count for each of the job's
/// arrays.
void explain_faults(const CheckedPlan& checked, const std::vector<NamedRegion>& regions,
                    const std::vector<RecordedFault>& faults,
                    const std::vector<std::uint64_t>& never_written, CheckReport& report);

/// A sentence for each line that has something with no hook, and each kernel that has none.
std::vector<std::string> list_unchecked(const CheckedPlan& checked);

}  // namespace cukiln::runner
