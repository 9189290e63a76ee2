// Start-up, error names and the two devices.
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "state.hpp"

namespace cukiln::fake {
namespace {

const char* error_name(CUresult result) {
#define NAMED(code) \
  if (result == (code)) return #code
  NAMED(CUDA_SUCCESS);
  NAMED(CUDA_ERROR_INVALID_VALUE);
  NAMED(CUDA_ERROR_OUT_OF_MEMORY);
  NAMED(CUDA_ERROR_NOT_INITIALIZED);
  NAMED(CUDA_ERROR_NO_DEVICE);
  NAMED(CUDA_ERROR_INVALID_DEVICE);
  NAMED(CUDA_ERROR_INVALID_IMAGE);
  NAMED(CUDA_ERROR_INVALID_CONTEXT);
  NAMED(CUDA_ERROR_NO_BINARY_FOR_GPU);
  NAMED(CUDA_ERROR_INVALID_PTX);
  NAMED(CUDA_ERROR_INVALID_HANDLE);
  NAMED(CUDA_ERROR_ILLEGAL_STATE);
  NAMED(CUDA_ERROR_NOT_FOUND);
  NAMED(CUDA_ERROR_NOT_READY);
  NAMED(CUDA_ERROR_ILLEGAL_ADDRESS);
  NAMED(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  NAMED(CUDA_ERROR_CONTEXT_IS_DESTROYED);
  NAMED(CUDA_ERROR_LAUNCH_FAILED);
  NAMED(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  NAMED(CUDA_ERROR_NOT_SUPPORTED);
  NAMED(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  NAMED(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  NAMED(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  NAMED(CUDA_ERROR_INVALID_CLUSTER_SIZE);
  NAMED(CUDA_ERROR_UNKNOWN);
#undef NAMED
  refuse(CUDA_ERROR_INVALID_VALUE);
}

int device_attribute(const DeviceModel& device, CUdevice_attribute attribute) {
  const std::map<CUdevice_attribute, int> values{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device.arch / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device.arch % 10},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device.multiprocessors},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device.arch == 80 ? 1 : 0},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1 << 20},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, device.shared_per_multiprocessor},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
       device.shared_per_multiprocessor - kReservedShared},
      {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, kReservedShared},
  };
  const auto found = values.find(attribute);
  if (found == values.end()) misuse(CUDA_ERROR_NOT_SUPPORTED, "the fake lacks this attribute");
  return found->second;
}

// Positions in `kDevices`. CUDA_VISIBLE_DEVICES counts only with CUKILN_FAKE_MASK, since on a
// machine with GPUs it may be set for those. As in the driver, it is read once, up to its first bad
// entry.
const std::vector<std::size_t>& visible() {
  static const auto* const devices = [] {
    const char* mask = std::getenv("CUDA_VISIBLE_DEVICES");
    std::istringstream list(mask != nullptr && std::getenv("CUKILN_FAKE_MASK") != nullptr ? mask
                                                                                          : "0,1");
    auto* found = new std::vector<std::size_t>;
    for (std::size_t n = 0; list >> n && n < kDevices.size(); list.ignore()) found->push_back(n);
    return found;
  }();
  return *devices;
}

}  // namespace

const DeviceModel& model_of(CUdevice device) {
  require(static_cast<std::size_t>(device) < visible().size(), CUDA_ERROR_INVALID_DEVICE);
  return kDevices[visible()[device]];
}

void serve_devices() {
  SERVE(cuInit, 2000).as([](unsigned flags) {
    require(flags == 0);
    state().initialized = true;
  });
  SERVE(cuDriverGetVersion, 2020).as([](int* version) { *version = CUDA_VERSION; });
  SERVE(cuGetErrorName, 6000).as([](CUresult result, const char** name) {
    *name = nullptr;
    *name = error_name(result);
  });
  SERVE(cuGetErrorString, 6000).as([](CUresult result, const char** text) {
    *text = nullptr;
    error_name(result);
    *text = "an error of the fake driver";
  });

  SERVE(cuDeviceGetCount, 2000).as([](int* count) { *count = static_cast<int>(visible().size()); });
  SERVE(cuDeviceGet, 2000).as([](CUdevice* device, int ordinal) {
    model_of(ordinal);
    *device = ordinal;
  });
  SERVE(cuDeviceGetName, 2000).as([](char* name, int length, CUdevice device) {
    std::snprintf(name, length, "%s", model_of(device).name);
  });
  SERVE(cuDeviceGetUuid, 11040).as([](CUuuid* uuid, CUdevice device) {
    *uuid = {{static_cast<char>(model_of(device).arch)}};
  });
  SERVE(cuDeviceGetAttribute, 2000).as([](int* value, CUdevice_attribute which, CUdevice device) {
    *value = device_attribute(model_of(device), which);
  });
  SERVE(cuDeviceTotalMem, 3020).as([](std::size_t* bytes, CUdevice device) {
    model_of(device);
    *bytes = kDeviceMemory;
  });
}

}  // namespace cukiln::fake
