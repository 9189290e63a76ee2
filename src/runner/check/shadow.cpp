#include "runner/check/shadow.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cukiln/error.hpp>
#include <memory>

#include "driver/api.hpp"
#include "ptx/outline.hpp"
#include "runner/arrays/device_sources.hpp"
#include "runner/check/stamp_layout.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::uint64_t volume_of(const Dim3& shape) {
  return static_cast<std::uint64_t>(shape.x) * shape.y * shape.z;
}

device::Extent extent_of(const Dim3& shape) {
  return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
          static_cast<unsigned>(shape.z)};
}

std::uint64_t threads_of(const LaunchSpec& launch) {
  const auto block = volume_of(launch.config.block);
  if (volume_of(launch.config.grid) > kMostCheckedThreads / block) {
    throw ArgumentError(formatted("{}: --check follows at most {} threads in a launch",
                                  launch.where, kMostCheckedThreads));
  }
  return volume_of(launch.config.grid) * block;
}

bool needs_clocks(const ptx::Instrumented& code, const LaunchSpec& launch) {
  return code.has_warp_barriers || code.has_group_barriers || code.has_block_barriers ||
         code.has_cluster_barriers || code.has_fences || launch.config.cooperative;
}

Dim3 cluster_of(const ptx::Instrumented& code, const LaunchSpec& launch) {
  if (!code.has_cluster_barriers && !code.has_fences) return {};
  for (auto& entry : ptx::read_outline(code.text).entries) {
    if (entry.name != launch.kernel || entry.required_cluster.empty()) continue;
    entry.required_cluster.resize(3, 1);
    return {entry.required_cluster[0], entry.required_cluster[1], entry.required_cluster[2]};
  }
  return launch.config.cluster;
}

std::string variable_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

std::vector<NamedRegion> find_regions(const CheckedPlan& checked, const Workspace& workspace) {
  const auto& variables = checked.code.variables;
  const Module& module = checked.plan.module;
  std::vector<NamedRegion> regions;
  if (!variables.empty()) {
    const Buffer<std::uint64_t> located(variables.size());
    module.kernel(ptx::kLocatingKernel).launch({}, located);
    for (const auto address : located.download()) {
      const auto& variable = variables[regions.size()];
      regions.push_back({variable_name(variable.symbol), address, variable.bytes, {}});
    }
  }
  const auto& arrays = checked.plan.job.arrays;
  const auto addresses = workspace.addresses();
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    const ArraySpec& spec = arrays[id];
    void* start = spec.is_global ? module.address(spec.name) : addresses[id];
    const NamedRegion region{spec.name, reinterpret_cast<std::uint64_t>(start),
                             spec.count * scalar_size(spec.dtype), id};
    if (!spec.is_global) {
      regions.push_back(region);
    } else if (const auto same = std::ranges::find(regions, region.start, &NamedRegion::start);
               same != regions.end()) {
      *same = region;
    }
  }
  std::ranges::sort(regions, {}, &NamedRegion::start);
  return regions;
}

template <class T>
void clear_buffer(const Buffer<T>& buffer, std::uint64_t count) {
  if (count == 0) return;
  CUKILN_CU(cuMemsetD8, reinterpret_cast<CUdeviceptr>(buffer.data()), 0, count * sizeof(T));
}

}  // namespace

Shadow::Shadow(const Jit& jit, const CheckedPlan& checked, const Workspace& workspace)
    : checked_(checked),
      kernels_(
          jit.program(Source::text("shadow.cu", "#include \"check_shadow.cuh\"", device_headers()))
              .module()),
      granule_shift_(granule_shift_for(checked.code)),
      regions_(find_regions(checked, workspace)) {
  for (const auto& region : regions_) {
    first_cells_.push_back(first_cells_.back() + (region.bytes >> granule_shift_) + 1);
  }
  allocate();
  std::vector<device::Region> table(table_.size());
  for (std::size_t at = 0; at < regions_.size(); ++at) {
    const NamedRegion& region = regions_[at];
    const ArraySpec* spec = region.array ? &checked.plan.job.arrays[*region.array] : nullptr;
    table[at] = {region.start, region.bytes, cells_.data() + first_cells_[at],
                 spec != nullptr && spec->starts_poisoned(), spec != nullptr && !spec->is_global};
  }
  table_.upload(table);
  clear_buffer(cells_, cells_.size());
}

void Shadow::allocate() {
  std::uint64_t threads = 0;
  std::uint64_t blocks = 0;
  for (const auto& launch : checked_.plan.job.launches) {
    if (const auto count = threads_of(launch); needs_clocks(checked_.code, launch)) {
      threads = std::max(threads, count);
      blocks = std::max(blocks, volume_of(launch.config.grid));
    }
  }
  const auto clock_bytes =
      threads * sizeof(device::ThreadClocks) + blocks * sizeof(device::BlockClocks);
  bytes_ = first_cells_.back() * sizeof(device::Bits) + clock_bytes;
  try {
    cells_ = Buffer<device::Bits>(first_cells_.back());
    thread_clocks_ = Buffer<device::ThreadClocks>(threads);
    block_clocks_ = Buffer<device::BlockClocks>(blocks);
  } catch (const DriverError& error) {
    if (error.code() != CUDA_ERROR_OUT_OF_MEMORY) throw;
    cells_ = {};
    thread_clocks_ = {};
    std::size_t free = 0;
    std::size_t total = 0;
    CUKILN_CU(cuMemGetInfo, &free, &total);
    throw ArgumentError(formatted(
        "{}: --check needs {} of shadow memory ({} bytes for each byte of the buffers, and {} for "
        "the threads' clocks), but the GPU has {} free. Check a smaller problem, as with --set",
        checked_.plan.job.name, readable_size(bytes_), sizeof(device::Bits) >> granule_shift_,
        readable_size(clock_bytes), readable_size(free)));
  }
  table_ = Buffer<device::Region>(std::max<std::size_t>(regions_.size(), 1));
  records_ = Buffer<device::FaultRecord>(checked_.code.sites.size() * device::kFaultKinds);
  notes_ = Buffer<device::LaunchNotes>(1);
}

device::CheckState Shadow::begin(const LaunchSpec& launch) {
  const ptx::Instrumented& code = checked_.code;
  const LaunchConfig& config = launch.config;
  if (!std::exchange(is_fresh_, false)) {
    kernels_.kernel("settle").launch(striding_over(static_cast<std::int64_t>(cells_.size())),
                                     cells_, cells_.size());
  }
  const bool has_clocks = needs_clocks(code, launch);
  clear_buffer(thread_clocks_, has_clocks ? threads_of(launch) : 0);
  clear_buffer(block_clocks_, has_clocks ? volume_of(config.grid) : 0);
  clear_buffer(records_, records_.size());
  clear_buffer(notes_, 1);
  return {.regions = table_.data(),
          .region_count = static_cast<unsigned>(table_.size()),
          .granule_shift = granule_shift_,
          .stamp = stamp_layout_for(code, threads_of(launch), config.cooperative),
          .thread_clocks = has_clocks ? thread_clocks_.data() : nullptr,
          .block_clocks = block_clocks_.data(),
          .records = records_.data(),
          .notes = notes_.data(),
          .grid = extent_of(config.grid),
          .cluster = extent_of(cluster_of(code, launch)),
          .block_threads = static_cast<unsigned>(volume_of(config.block)),
          .has_group_barriers = code.has_group_barriers,
          .has_other_memory = code.has_other_memory,
          .last_thread = threads_of(launch) - 1,
          .last_block = volume_of(config.grid) - 1};
}

std::uint64_t Shadow::count_never_written(ArrayId array) const {
  const ArraySpec& spec = checked_.plan.job.arrays[array];
  const auto at =
      std::ranges::find(regions_, std::optional(array), &NamedRegion::array) - regions_.begin();
  const Buffer<device::Bits> total(std::vector<device::Bits>(1));
  kernels_.kernel("count_unwritten")
      .launch(striding_over(spec.count), cells_.data() + first_cells_[at], granule_shift_,
              spec.count, scalar_size(spec.dtype), total);
  return total.download()[0];
}

}  // namespace cukiln::runner
