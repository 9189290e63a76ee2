#include "runtime/limits.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "support/text.hpp"

namespace cukiln::detail {
namespace {

constexpr int kMaxThreads = 1024;
constexpr int kMaxClusterBlocks = 16;

std::optional<Dim3> shape_from(std::vector<std::uint64_t> sides) {
  if (sides.empty()) return std::nullopt;
  sides.resize(3, 1);
  return Dim3(sides[0], sides[1], sides[2]);
}

// Each quarter of a multiprocessor has 16,384 registers, and a warp takes them in lots of 256.
int threads_allowed_by(int registers) {
  const int per_warp = (std::max(registers, 1) * 32 + 255) / 256 * 256;
  return std::min(16384 / per_warp * 4 * 32, kMaxThreads);
}

bool is_within(const Dim3& shape, const Dim3& most, std::int64_t least = 1) {
  return std::min({shape.x, shape.y, shape.z}) >= least && shape.x <= most.x && shape.y <= most.y &&
         shape.z <= most.z;
}

std::string shown(const Dim3& shape) { return formatted("{}x{}x{}", shape.x, shape.y, shape.z); }

template <class... Args>
[[noreturn, gnu::noinline]] void refuse_shape(std::string_view kernel,
                                              fmt::format_string<Args...> why, Args&&... args) {
  throw ArgumentError(
      formatted("cannot launch {}: {}", kernel, formatted(why, std::forward<Args>(args)...)));
}

void check_cluster(const Limits& limits, const LaunchConfig& config, std::string_view kernel) {
  const Dim3 cluster = config.cluster == Dim3() ? *limits.required_cluster : config.cluster;
  if (limits.device.capability < 90) {
    refuse_shape(kernel, "clusters need sm_90 or later, not {}", limits.device.name);
  }
  if (limits.required_cluster && cluster != *limits.required_cluster) {
    refuse_shape(kernel, "the cluster is {}, but the kernel requires {}", shown(cluster),
                 shown(*limits.required_cluster));
  }
  if (!is_within(cluster, kMaxBlock) || volume(cluster) > kMaxClusterBlocks) {
    refuse_shape(kernel, "the cluster is {}, but must have from 1 to {} blocks", shown(cluster),
                 kMaxClusterBlocks);
  }
  const Dim3& grid = config.grid;
  if (grid.x % cluster.x != 0 || grid.y % cluster.y != 0 || grid.z % cluster.z != 0) {
    refuse_shape(kernel, "the grid, {}, is not a whole number of {} clusters", shown(grid),
                 shown(cluster));
  }
}

}  // namespace

Limits::Limits(const compile::CompiledKernel& entry, driver::Device its_device)
    : device(std::move(its_device)),
      registers(entry.resources.registers),
      static_shared_bytes(entry.resources.shared_bytes),
      max_threads(threads_allowed_by(registers)),
      required_block(shape_from(entry.required_block)),
      required_cluster(shape_from(entry.required_cluster)),
      blocks_are_clusters(entry.blocks_are_clusters) {
  for (const auto& bound : {shape_from(entry.max_block), required_block}) {
    if (bound) max_threads = static_cast<int>(std::min<std::int64_t>(max_threads, volume(*bound)));
  }
}

void Limits::check(const LaunchConfig& config, std::string_view kernel) const {
  if (!is_within(config.block, kMaxBlock)) {
    refuse_shape(kernel, "the block is {}, but must be from 1x1x1 to {}", shown(config.block),
                 shown(kMaxBlock));
  }
  if (!is_within(config.grid, kMaxGrid, config.may_be_empty ? 0 : 1)) {
    refuse_shape(kernel, "the grid is {}, but must be from 1x1x1 to {}", shown(config.grid),
                 shown(kMaxGrid));
  }
  if (required_block && config.block != *required_block) {
    refuse_shape(kernel, "the block is {}, but the kernel requires {}", shown(config.block),
                 shown(*required_block));
  }
  if (volume(config.block) > max_threads) {
    const bool by_registers = max_threads == threads_allowed_by(registers);
    refuse_shape(kernel, "a block of {} has {} threads, but {} at most {}", shown(config.block),
                 volume(config.block),
                 max_threads == kMaxThreads ? "a block may have"
                 : by_registers ? formatted("its {} registers a thread allow", registers)
                                : "its launch bounds allow",
                 max_threads);
  }
  if (config.shared_bytes > device.shared_per_block - static_shared_bytes) {
    refuse_shape(kernel,
                 "it asks for {} bytes of dynamic shared memory and has {} of static, but a block "
                 "on {} may have {} in all",
                 config.shared_bytes, static_shared_bytes, device.name, device.shared_per_block);
  }
  if (required_cluster || config.cluster != Dim3()) check_cluster(*this, config, kernel);
  if (config.shared_carveout && (*config.shared_carveout < 0 || *config.shared_carveout > 100)) {
    refuse_shape(kernel, "the shared-memory carve-out is {}, but must be from 0 to 100 percent",
                 *config.shared_carveout);
  }
  if (config.dependent && device.capability < 90) {
    refuse_shape(kernel, "a dependent launch needs sm_90 or later, not {}", device.name);
  }
}

}  // namespace cukiln::detail
