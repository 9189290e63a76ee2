#include "runtime/function.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <utility>

#include "driver/capture.hpp"
#include "driver/green_context.hpp"
#include "runtime/occupancy.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

constexpr int kPortableClusterBlocks = 8;

// After so many launches on streams, it is worth keeping a module so as not to ask about captures.
constexpr unsigned kLaunchesOfHotKernel = 4096;

}  // namespace

Function::Function(const driver::ContextScope& context, Image& image,
                   const compile::CompiledKernel& entry, driver::Device device,
                   KernelVariables variables, CUstream stream, std::string_view name)
    : cuda_(context.cuda()),
      context_(context.id()),
      pointers_(entry.params, device),
      image_(image),
      name_(name),
      variables_(std::move(variables)),
      limits_(entry, std::move(device)) {
  const CUmodule module = image.module_in(context, limits_.device.capability, stream, name);
  const driver::RelaxedCapture relaxed;  // with lazy loading, this is where the code is loaded
  driver::check(context.cuda().cuModuleGetFunction(&handle_, module, entry.symbol.c_str()),
                "cuModuleGetFunction", name);
  const auto attribute = [&](CUfunction_attribute which) {
    int value = 0;
    CUKILN_CU(cuFuncGetAttribute, &value, which, handle_);
    return value;
  };
  limits_.device.multiprocessors =
      driver::context_multiprocessors().value_or(limits_.device.multiprocessors);
  limits_.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
  limits_.max_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  limits_.static_shared_bytes =
      static_cast<std::size_t>(attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
  allowed_shared_bytes_ =
      kDefaultSharedBytes - std::min(limits_.static_shared_bytes, kDefaultSharedBytes);
  if (variables_.empty() && !limits_.required_block && !limits_.required_cluster) {
    plain_threads_ = limits_.max_threads;
  }
  driver::CheckedRanges::clear();  // a context may have ended since the last load
}

int Function::block_size() {
  if (block_size_ == 0) block_size_ = best_block_size(limits_, 0);
  return block_size_;
}

CUfunction Function::hand_out() const {
  variables_.prepare(VariableAccess::Time::any, nullptr);
  return handle_;
}

void Function::launch_with_all_checks(const LaunchConfig& config, void** params) {
  if (!admit(config, params)) return;
  if (observer_) return observer_(config, params, [&] { queue_admitted(config, params); });
  queue_admitted(config, params);
}

void Function::queue_admitted(const LaunchConfig& config, void** params) {
  const bool is_captured = config.stream != nullptr && keep_if_captured(config.stream);
  const auto lock = variables_.prepare(
      is_captured ? VariableAccess::Time::captured : VariableAccess::Time::once, config.stream);
  if (needs_attributes(config) || limits_.required_cluster) {
    queue(call_for(config, params), config.stream);
  } else {
    queue(config, params);
  }
}

std::optional<driver::KernelCall> Function::checked_call(const LaunchConfig& config,
                                                         void** params) {
  return admit(config, params) ? std::optional(call_for(config, params)) : std::nullopt;
}

bool Function::admit(const LaunchConfig& config, void** params) {
  limits_.check(config, name_);
  if (is_empty(config)) return false;
  if (!pointers_.is_known_to_pass(params)) pointers_.check(params, name_);
  if (config.shared_bytes > allowed_shared_bytes_) {
    // Always to the maximum, so that no thread can lower the limit under another's launch.
    const std::size_t most = limits_.device.shared_per_block - limits_.static_shared_bytes;
    CUKILN_CU(cuFuncSetAttribute, handle_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              static_cast<int>(most));
    allowed_shared_bytes_ = most;
  }
  if (config.cooperative) check_cooperative(config);
  return true;
}

bool Function::keep_if_captured(CUstream stream) {
  if (is_kept_ && variables_.empty()) return false;
  const bool is_captured = driver::is_capturing(cuda_, stream);
  if (is_captured) image_.keep_forever();
  // Threads may lose a count, which is cheaper than an atomic addition.
  const unsigned launches = launches_on_streams_.load(std::memory_order_relaxed) + 1;
  launches_on_streams_.store(launches, std::memory_order_relaxed);
  if (launches == kLaunchesOfHotKernel) image_.keep_forever_if_cheap();
  is_kept_.store(image_.is_kept_forever(), std::memory_order_relaxed);
  return is_captured;
}

driver::KernelCall Function::call_for(const LaunchConfig& config, void** params) const {
  driver::KernelCall call{{handle_, narrow(config.grid.x), narrow(config.grid.y),
                           narrow(config.grid.z), narrow(config.block.x), narrow(config.block.y),
                           narrow(config.block.z), narrow(config.shared_bytes), params, nullptr,
                           nullptr, nullptr}};
  if (config.cooperative) call.add_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
  if (config.priority) call.add_attribute(CU_LAUNCH_ATTRIBUTE_PRIORITY).priority = *config.priority;
  if (config.shared_carveout) {
    std::memcpy(&call.add_attribute(driver::kCarveoutAttribute), &*config.shared_carveout,
                sizeof(int));
  }
  if (config.dependent) {
    call.add_attribute(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
        .programmaticStreamSerializationAllowed = 1;
  }
  const Dim3 cluster = limits_.required_cluster.value_or(config.cluster);
  if (limits_.blocks_are_clusters) {
    // The driver takes a count of clusters, and both other shapes from the kernel, as `<<<n>>>`
    // does.
    call.kernel.gridDimX /= narrow(cluster.x);
    call.kernel.gridDimY /= narrow(cluster.y);
    call.kernel.gridDimZ /= narrow(cluster.z);
    call.kernel.blockDimX = call.kernel.blockDimY = call.kernel.blockDimZ = 1;
  } else if (cluster != Dim3()) {
    call.add_attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {
        narrow(cluster.x), narrow(cluster.y), narrow(cluster.z)};
  }
  if (volume(cluster) > kPortableClusterBlocks) {
    CUKILN_CU(cuFuncSetAttribute, handle_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  }
  return call;
}

void Function::queue(driver::KernelCall call, CUstream stream) const {
  const auto& shape = call.kernel;
  const CUlaunchConfig launch{shape.gridDimX,       shape.gridDimY,  shape.gridDimZ,
                              shape.blockDimX,      shape.blockDimY, shape.blockDimZ,
                              shape.sharedMemBytes, stream,          call.attributes.data(),
                              call.attribute_count};
  driver::check(cuda_.cuLaunchKernelEx(&launch, handle_, shape.kernelParams, nullptr),
                "cuLaunchKernelEx", name_);
}

void Function::check_cooperative(const LaunchConfig& config) const {
  int per_multiprocessor = 0;
  CUKILN_CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &per_multiprocessor, handle_,
            static_cast<int>(volume(config.block)), config.shared_bytes);
  const int multiprocessors =
      driver::stream_multiprocessors(config.stream).value_or(limits_.device.multiprocessors);
  const int resident = per_multiprocessor * multiprocessors;
  if (volume(config.grid) <= resident) return;
  throw ArgumentError(
      formatted("cannot launch {}: the cooperative grid has {} blocks, but at most {} fit at once "
                "on the {} multiprocessors that it may use of {}",
                name_, volume(config.grid), resident, multiprocessors, limits_.device.name));
}

}  // namespace cukiln::detail
