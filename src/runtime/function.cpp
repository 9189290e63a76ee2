#include "runtime/function.hpp"

#include <cukiln/error.hpp>
#include <utility>

#include "driver/capture.hpp"
#include "driver/green_context.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

constexpr int kPortableClusterBlocks = 8;

// The shape has been checked, so it fits.
constexpr unsigned narrow(auto side) { return static_cast<unsigned>(side); }

}  // namespace

Function::Function(const driver::ContextScope& context, Image& image,
                   const compile::CompiledKernel& entry, driver::Device device, CUstream stream,
                   std::string_view name)
    : context_(context.id()), image_(image), name_(name), limits_(entry, std::move(device)) {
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
}

void Function::launch(const driver::Api& cuda, const LaunchConfig& config, void** params) {
  // The legacy stream can't be captured.
  if (config.stream != nullptr && !image_.is_kept_forever() &&
      driver::is_capturing(cuda, config.stream)) {
    image_.keep_forever();
  }
  if (config.cooperative || config.dependent || config.cluster != Dim3() ||
      limits_.required_cluster) {
    return launch_with_attributes(config, params);
  }
  admit(config);
  const Dim3& grid = config.grid;
  const Dim3& block = config.block;
  driver::check(cuda.cuLaunchKernel(handle_, narrow(grid.x), narrow(grid.y), narrow(grid.z),
                                    narrow(block.x), narrow(block.y), narrow(block.z),
                                    narrow(config.shared_bytes), config.stream, params, nullptr),
                "cuLaunchKernel", name_);
}

driver::KernelCall Function::checked_call(const LaunchConfig& config, void** params) {
  admit(config);
  driver::KernelCall call{{handle_, narrow(config.grid.x), narrow(config.grid.y),
                           narrow(config.grid.z), narrow(config.block.x), narrow(config.block.y),
                           narrow(config.block.z), narrow(config.shared_bytes), params, nullptr,
                           nullptr, nullptr}};
  if (config.cooperative) {
    check_cooperative(config);
    call.add_attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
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

void Function::admit(const LaunchConfig& config) {
  limits_.check(config, name_);
  if (limits_.static_shared_bytes + config.shared_bytes <= kDefaultSharedBytes ||
      allows_large_shared_) {
    return;
  }
  // Always to the maximum, so that no thread can lower the limit under another's launch.
  CUKILN_CU(cuFuncSetAttribute, handle_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            static_cast<int>(limits_.device.shared_per_block - limits_.static_shared_bytes));
  allows_large_shared_ = true;
}

void Function::launch_with_attributes(const LaunchConfig& config, void** params) {
  driver::KernelCall call = checked_call(config, params);
  const auto& shape = call.kernel;
  const CUlaunchConfig launch{shape.gridDimX,       shape.gridDimY,  shape.gridDimZ,
                              shape.blockDimX,      shape.blockDimY, shape.blockDimZ,
                              shape.sharedMemBytes, config.stream,   call.attributes.data(),
                              call.attribute_count};
  driver::check(driver::api().cuLaunchKernelEx(&launch, handle_, params, nullptr),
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
