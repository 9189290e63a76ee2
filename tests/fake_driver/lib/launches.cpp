// Launches are checked and recorded, never run.
#include <algorithm>
#include <cstring>
#include <span>

#include "state.hpp"

namespace cukiln::fake {
namespace {

constexpr int kCarveout = 14;  // older headers have no name for it

std::uint64_t volume(const Shape& shape) { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }

bool within(const Shape& shape, const Shape& limit) {
  return std::equal(shape.begin(), shape.end(), limit.begin(),
                    [](unsigned side, unsigned most) { return side >= 1 && side <= most; });
}

/// A coarse model, which is enough to tell a cooperative grid that fits from one that does not.
int resident_blocks(const CUfunc_st& function, int threads, std::size_t dynamic_shared) {
  if (dynamic_shared > static_cast<std::size_t>(function.max_dynamic_shared)) return 0;
  const int shared =
      static_cast<int>(dynamic_shared) + function.image.shared_bytes + kReservedShared;
  const DeviceModel& device = model_of(function.module->context->device);
  return std::min({32, 64 / ((threads + 31) / 32), device.shared_per_multiprocessor / shared});
}

void check_cluster(const CUfunc_st& function, const LaunchRecord& launch) {
  const auto& fixed = function.image.cluster;
  const bool has_cluster = launch.cluster != Shape{1, 1, 1};
  if (!has_cluster && !fixed) return;
  require(model_of(working_context()->device).arch >= 90, CUDA_ERROR_NOT_SUPPORTED);
  const Shape cluster = has_cluster ? launch.cluster : *fixed;
  bool valid = cluster == fixed.value_or(cluster) && volume(cluster) >= 1 &&
               volume(cluster) <= (function.large_clusters ? 16U : 8U);
  for (std::size_t i = 0; i < 3; ++i) valid = valid && launch.grid[i] % cluster[i] == 0;
  require(valid, CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

}  // namespace

void check_shape(const CUfunc_st& function, const LaunchRecord& launch) {
  require(within(launch.grid, {0x7fffffff, 65535, 65535}));
  require(within(launch.block, {1024, 1024, 64}));
  const auto threads = static_cast<int>(volume(launch.block));
  require(threads <= function.image.max_threads);
  require(launch.shared_bytes <= static_cast<unsigned>(function.max_dynamic_shared));
  if (launch.cooperative) {
    const std::uint64_t fitting = resident_blocks(function, threads, launch.shared_bytes) *
                                  multiprocessors_of(*working_context());
    require(volume(launch.grid) <= fitting, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  }
  check_cluster(function, launch);
}

void set_attribute(LaunchRecord& launch, CUlaunchAttributeID id,
                   const CUlaunchAttributeValue& value) {
  if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
    launch.cooperative = value.cooperative != 0;
  } else if (id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION) {
    launch.dependent = value.programmaticStreamSerializationAllowed != 0;
  } else if (id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
    launch.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
  } else if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
    launch.priority = value.priority;
  } else if (id == kCarveout) {
    std::memcpy(&launch.shared_carveout.emplace(), &value, sizeof(int));
  } else if (id != CU_LAUNCH_ATTRIBUTE_IGNORE) {
    misuse(CUDA_ERROR_NOT_SUPPORTED, "the fake lacks this attribute");
  }
}

void queue(const LaunchRecord& launch, CUstream handle) {
  CUstream_st& stream = stream_for_work(handle);
  if (stream.capture) {
    stream.capture->launches.push_back(launch);
  } else {
    stream.busy = true;
    state().launches.push_back(launch);
  }
}

LaunchRecord checked_launch(const CUlaunchConfig& config, CUfunction function, void** params,
                            void** extra) {
  working_context();
  require_usable(*function->module, "function");
  if (extra != nullptr) misuse(CUDA_ERROR_INVALID_VALUE, "packed parameters depend on the GPU");
  LaunchRecord launch{.symbol = function->symbol,
                      .module = function->module,
                      .arch = function->module->arch,
                      .from_ptx = function->module->is_ptx,
                      .context = function->module->context,
                      .stream = config.hStream,
                      .grid = {config.gridDimX, config.gridDimY, config.gridDimZ},
                      .block = {config.blockDimX, config.blockDimY, config.blockDimZ},
                      .shared_bytes = config.sharedMemBytes};
  if (const KernelImage& kernel = function->image; kernel.blocks_are_clusters) {
    if (volume(launch.block) != 1) misuse(CUDA_ERROR_INVALID_VALUE, "the kernel has its own block");
    launch.block = kernel.required_block.value();
    launch.cluster = kernel.cluster.value();
    for (std::size_t i = 0; i < 3; ++i) launch.grid[i] *= launch.cluster[i];
  }
  for (const auto& attribute : std::span(config.attrs, config.numAttrs)) {
    set_attribute(launch, attribute.id, attribute.value);
  }
  check_shape(*function, launch);
  for (const std::size_t size : function->image.param_sizes) {
    require(params != nullptr);
    launch.params.emplace_back(static_cast<const char*>(params[launch.params.size()]), size);
  }
  return launch;
}

void serve_launches() {
  SERVE(cuLaunchKernel, 4000)
      .as([](CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
             unsigned bz, unsigned shared, CUstream stream, void** params, void** extra) {
        const CUlaunchConfig config{gx, gy, gz, bx, by, bz, shared, stream, nullptr, 0};
        queue(checked_launch(config, function, params, extra), stream);
      });
  SERVE(cuLaunchKernelEx, 11060)
      .as([](const CUlaunchConfig* config, CUfunction function, void** params, void** extra) {
        LaunchRecord launch = checked_launch(*config, function, params, extra);
        launch.extended = true;
        queue(launch, config->hStream);
      });
  SERVE(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050)
      .as([](int* blocks, CUfunction function, int threads, std::size_t shared) {
        require_usable(*function->module, "function");
        require(threads > 0);
        *blocks = resident_blocks(*function, threads, shared);
      });
}

}  // namespace cukiln::fake
