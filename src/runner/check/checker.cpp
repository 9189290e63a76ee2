#include "runner/check/checker.hpp"

#include <utility>

#include "support/text.hpp"

namespace cukiln::runner {

void Checker::run() {
  const auto& launches = checked_.plan.job.launches;
  for (std::size_t at = 0; at < launches.size(); ++at) {
    const device::CheckState state = shadow_.begin(launches[at]);
    checked_.plan.module.write("cukiln_check_state", state);
    workspace_.run({launches[at]});
    collect(at, state.stamp);
  }
  // The module outlives the shadow memory.
  checked_.plan.module.write("cukiln_check_state", device::CheckState{});
}

void Checker::collect(std::size_t launch, const device::StampLayout& layout) {
  const device::LaunchNotes notes = shadow_.notes();
  if (notes.clock_ran_out != 0) out_of_clock_.insert(checked_.kernel_names[launch]);
  const auto& writers = checked_.code.writers;
  const auto records = shadow_.records();
  for (std::size_t at = 0; at < records.size(); ++at) {
    const device::FaultRecord& record = records[at];
    if (record.count == 0) continue;
    const auto kind = static_cast<device::Fault>(at % device::kFaultKinds);
    RecordedFault fault{.launch = launch,
                        .site = at / device::kFaultKinds,
                        .kind = kind == device::kFencedConflict ? device::kConflict : kind,
                        .count = record.count,
                        .address = ~record.inverted_address,
                        .thread = record.thread,
                        .is_fenced = kind == device::kFencedConflict};
    if (fault.kind == device::kConflict) {
      fault.other_thread = layout.thread.in(record.other_stamp) - device::kFirstThread;
      if (writers.size() - 1 <= layout.writer.mask) {
        fault.other_site = writers.at(layout.writer.in(record.other_stamp));
      }
    }
    faults_.push_back(fault);
  }
}

void Checker::add_to(RunReport& report) const {
  CheckReport check{.unchecked = list_unchecked(checked_), .shadow_bytes = shadow_.bytes()};
  for (const auto& kernel : out_of_clock_) {
    check.unchecked.push_back(formatted(
        "write conflicts late in {}, which passed more barriers than can be counted", kernel));
  }
  const auto& arrays = checked_.plan.job.arrays;
  std::vector<std::uint64_t> never_written(arrays.size());
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    if (!arrays[id].starts_poisoned() || has_unseen_writes(checked_)) continue;
    report.arrays[id].unwritten = never_written[id] = shadow_.count_never_written(id);
  }
  explain_faults(checked_, shadow_.regions(), faults_, never_written, check);
  report.check = std::move(check);
}

}  // namespace cukiln::runner
