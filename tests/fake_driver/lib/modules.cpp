// Loading and unloading, and what a module holds.
#include <cstdio>
#include <cstring>
#include <span>

#include "state.hpp"

namespace cukiln::fake {
namespace {

bool runs_on(const Image& image, const DeviceModel& device) {
  return image.arch <= device.arch && (image.is_ptx || image.arch / 10 == device.arch / 10);
}

CUmodule load(const Image& image) {
  CUmod_st& module =
      state().modules.emplace_back(CUmod_st{new_resource(), image.arch, image.is_ptx});
  for (const auto& [symbol, kernel] : image.kernels) {
    module.functions.emplace(
        symbol, CUfunc_st{&module, symbol, kernel, kDefaultShared - kernel.shared_bytes});
  }
  for (const auto& [symbol, bytes] : image.variables) {
    const CUdeviceptr address = module.variables[symbol] = allocate(bytes.size(), true);
    std::memcpy(state().memory.at(address).bytes.get(), bytes.data(), bytes.size());
  }
  return &module;
}

CUmodule checked_load(const void* bytes, std::span<char> log) {
  CUcontext context = working_context();
  const auto image = read_image(static_cast<const char*>(bytes));
  if (!image) misuse(CUDA_ERROR_INVALID_IMAGE, "neither a cubin nor PTX");
  require(runs_on(*image, model_of(context->device)),
          image->is_ptx ? CUDA_ERROR_INVALID_PTX : CUDA_ERROR_NO_BINARY_FOR_GPU);
  if (!image->unresolved.empty()) {
    std::snprintf(log.data(), log.size(), "Unresolved extern function '%s'",
                  image->unresolved.c_str());
    refuse(CUDA_ERROR_INVALID_PTX);
  }
  CUmodule module = load(*image);
  wait_for_context();
  return module;
}

void unload(CUmodule module) {
  require_usable(*module, "module");
  require_no_capture_in_the_way();
  wait_for_context();
  for (const auto& variable : module->variables) state().memory.erase(variable.second);
  module->released = true;
}

int attribute_of(const CUfunc_st& function, CUfunction_attribute attribute) {
  const KernelImage& kernel = function.image;
  const Shape cluster = kernel.cluster.value_or(Shape{});
  const std::map<CUfunction_attribute, int> values{
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel.max_threads},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel.shared_bytes},
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel.local_bytes},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, kernel.registers},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function.max_dynamic_shared},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, static_cast<int>(cluster[0])},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, static_cast<int>(cluster[1])},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, static_cast<int>(cluster[2])},
  };
  const auto found = values.find(attribute);
  if (found == values.end()) misuse(CUDA_ERROR_NOT_SUPPORTED, "the fake lacks this attribute");
  return found->second;
}

void set_attribute(CUfunc_st& function, CUfunction_attribute attribute, int value) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    const DeviceModel& device = model_of(function.module->context->device);
    const int most = device.shared_per_multiprocessor - kReservedShared;
    require(value >= 0 && value <= most - function.image.shared_bytes);
    function.max_dynamic_shared = value;
  } else if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) {
    function.large_clusters = value != 0;
  } else {
    misuse(CUDA_ERROR_NOT_SUPPORTED, "the fake lacks this attribute");
  }
}

}  // namespace

void serve_modules() {
  SERVE(cuModuleLoadData, 2000).as([](CUmodule* module, const void* bytes) {
    *module = checked_load(bytes, {});
  });
  SERVE(cuModuleLoadDataEx, 2010)
      .as([](CUmodule* module, const void* bytes, unsigned count, CUjit_option* options,
             void** values) {
        std::map<CUjit_option, void*> given;
        for (unsigned i = 0; i < count; ++i) given[options[i]] = values[i];
        *module = checked_load(
            bytes, {static_cast<char*>(given[CU_JIT_ERROR_LOG_BUFFER]),
                    reinterpret_cast<std::size_t>(given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES])});
      });
  SERVE(cuModuleUnload, 2000).as([](CUmodule module) { unload(module); });
  SERVE(cuModuleGetFunction, 2000).as([](CUfunction* function, CUmodule module, const char* name) {
    require_usable(*module, "module");
    require(module->functions.contains(name), CUDA_ERROR_NOT_FOUND);
    *function = &module->functions.at(name);
  });
  SERVE(cuModuleGetGlobal, 3020)
      .as([](CUdeviceptr* address, std::size_t* size, CUmodule module, const char* name) {
        require_usable(*module, "module");
        require(module->variables.contains(name), CUDA_ERROR_NOT_FOUND);
        if (address != nullptr) *address = module->variables.at(name);
        if (size != nullptr) *size = state().memory.at(module->variables.at(name)).size;
      });
  SERVE(cuFuncGetAttribute, 2020).as([](int* value, CUfunction_attribute which, CUfunction of) {
    require_usable(*of->module, "function");
    *value = attribute_of(*of, which);
  });
  SERVE(cuFuncSetAttribute, 9000).as([](CUfunction of, CUfunction_attribute which, int value) {
    require_usable(*of->module, "function");
    set_attribute(*of, which, value);
  });
}

}  // namespace cukiln::fake
