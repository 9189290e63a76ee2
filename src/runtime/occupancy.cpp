#include "runtime/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <cukiln/error.hpp>

#include "support/text.hpp"

namespace cukiln::detail {
namespace {

constexpr int kWarp = 32;

struct Calculator {
  explicit Calculator(const Limits& limits) : name(limits.device.name) {
    const driver::Device& facts = limits.device;
    device.computeMajor = facts.capability / 10;
    device.computeMinor = facts.capability % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = facts.threads_per_multiprocessor;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = kWarp;
    device.sharedMemPerBlock = kDefaultSharedBytes;
    device.sharedMemPerMultiprocessor = facts.shared_per_multiprocessor;
    device.numSms = std::max(facts.multiprocessors, 1);
    device.sharedMemPerBlockOptin = facts.shared_per_block;
    device.reservedSharedMemPerBlock = facts.shared_reserved_per_block;

    kernel.maxThreadsPerBlock = limits.max_threads;
    kernel.numRegs = limits.registers;
    kernel.sharedSizeBytes = limits.static_shared_bytes;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;  // as a launch would
    kernel.maxDynamicSharedSizeBytes = facts.shared_per_block - limits.static_shared_bytes;
    kernel.numBlockBarriers = 1;
  }

  void check(cudaOccError error) const {
    if (error == CUDA_OCC_SUCCESS) return;
    throw UnavailableError(formatted("this build's occupancy calculator does not know {}", name));
  }

  const std::string& name;
  cudaOccDeviceProp device;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
};

std::int64_t blocks_covering(std::int64_t count, std::int64_t block) {
  return count == 0 ? 0 : (count - 1) / block + 1;
}

}  // namespace

Occupancy occupancy_of(const Limits& limits, int threads, std::size_t shared_bytes) {
  const Calculator calculator(limits);
  cudaOccResult result{};
  calculator.check(cudaOccMaxActiveBlocksPerMultiprocessor(
      &result, &calculator.device, &calculator.kernel, &calculator.state, threads, shared_bytes));

  Occupancy occupancy;
  occupancy.blocks_per_multiprocessor = result.activeBlocksPerMultiprocessor;
  const auto resident =
      result.activeBlocksPerMultiprocessor * blocks_covering(threads, kWarp) * kWarp;
  occupancy.fraction = static_cast<double>(resident) / limits.device.threads_per_multiprocessor;
  const auto limited_by = [&](unsigned factor) { return (result.limitingFactors & factor) != 0; };
  occupancy.limited_by = limited_by(OCC_LIMIT_WARPS)           ? Occupancy::Limit::warps
                         : limited_by(OCC_LIMIT_REGISTERS)     ? Occupancy::Limit::registers
                         : limited_by(OCC_LIMIT_SHARED_MEMORY) ? Occupancy::Limit::shared_memory
                                                               : Occupancy::Limit::blocks;
  return occupancy;
}

int best_block_size(const Limits& limits, std::size_t shared_bytes) {
  if (limits.required_block) return static_cast<int>(volume(*limits.required_block));
  const Calculator calculator(limits);
  int grid = 0;
  int block = 0;
  calculator.check(cudaOccMaxPotentialOccupancyBlockSize(
      &grid, &block, &calculator.device, &calculator.kernel, &calculator.state, shared_bytes));
  return block;
}

LaunchConfig config_covering(const Limits& limits, const Dim3& problem, std::size_t shared_bytes,
                             int block_size) {
  const std::int64_t threads = std::max(block_size, 1);
  Dim3 block;
  if (limits.required_block) {
    block = *limits.required_block;
  } else if (std::min({problem.x, problem.y, problem.z}) > 0) {
    // A warp lies along x, where its accesses can coalesce. What y and z can't use goes back to x.
    block.x = std::min<std::int64_t>({problem.x, kWarp, threads});
    block.y = std::min(problem.y, threads / block.x);
    block.z = std::min<std::int64_t>({problem.z, threads / (block.x * block.y), 64});
    if (block.x == kWarp) {
      block.x *= std::min(blocks_covering(problem.x, kWarp), threads / volume(block));
    }
  }
  return {.grid = grid_covering(problem, block, limits.required_cluster.value_or(Dim3())),
          .block = block,
          .shared_bytes = shared_bytes,
          .may_be_empty = true};
}

LaunchConfig config_filling(const Limits& limits,
                            const std::function<std::size_t(int)>& shared_bytes, int max_threads,
                            std::string_view kernel) {
  const int most = std::min(max_threads, limits.max_threads);
  const std::int64_t cluster = limits.required_cluster.value_or(Dim3()).x;
  LaunchConfig best{.grid = 0, .block = 0};
  for (int threads = most; threads > 0; threads = (threads - 1) / kWarp * kWarp) {
    const std::size_t shared = shared_bytes ? shared_bytes(threads) : 0;
    const Dim3 block = limits.required_block.value_or(threads);
    if (volume(block) != threads) continue;
    if (shared > limits.device.shared_per_block - limits.static_shared_bytes) continue;
    const std::int64_t blocks = occupancy_of(limits, threads, shared).blocks_per_multiprocessor *
                                limits.device.multiprocessors / cluster * cluster;
    if (blocks * threads <= best.grid.x * volume(best.block)) continue;
    best = {.grid = blocks, .block = block, .shared_bytes = shared};
  }
  if (best.grid.x > 0) return best;
  throw ArgumentError(
      formatted("no block of {} with at most {} threads fits a multiprocessor of {}", kernel,
                max_threads, limits.device.name));
}

}  // namespace cukiln::detail

cukiln::Dim3 cukiln::grid_covering(const Dim3& problem, const Dim3& block, const Dim3& cluster) {
  const auto check = [](const char* name, const Dim3& shape, std::int64_t least) {
    if (std::min({shape.x, shape.y, shape.z}) >= least) return;
    throw ArgumentError(formatted("the {} is {}x{}x{}, but no side may be {}", name, shape.x,
                                  shape.y, shape.z, least == 0 ? "negative" : "below 1"));
  };
  check("problem", problem, 0);
  check("block", block, 1);
  check("cluster", cluster, 1);
  const auto side = [](std::int64_t size, std::int64_t threads, std::int64_t group) {
    if (size <= 1) return size * group;
    const std::int64_t blocks = detail::blocks_covering(size, threads);
    // A grid that is too large for any launch is left as it is, to be refused there.
    if (group == 1 || std::max(blocks, group) > detail::kMaxGrid.x) return blocks;
    return detail::blocks_covering(blocks, group) * group;
  };
  return {side(problem.x, block.x, cluster.x), side(problem.y, block.y, cluster.y),
          side(problem.z, block.z, cluster.z)};
}
