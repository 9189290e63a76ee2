// The CUDA driver, opened at run time.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string_view>

namespace cukiln::driver {

// Each function is asked for at the version of its type, since later versions of the same name
// have other signatures. The macros of cuda.h may rename the members, which is harmless.
#define CUKILN_DRIVER_FUNCTIONS(X)                     \
  X(cuInit, 2000)                                      \
  X(cuDriverGetVersion, 2020)                          \
  X(cuGetErrorName, 6000)                              \
  X(cuGetErrorString, 6000)                            \
  X(cuDeviceGet, 2000)                                 \
  X(cuDeviceGetCount, 2000)                            \
  X(cuDeviceGetName, 2000)                             \
  X(cuDeviceGetAttribute, 2000)                        \
  X(cuDeviceTotalMem, 3020)                            \
  X(cuDevicePrimaryCtxGetState, 7000)                  \
  X(cuDevicePrimaryCtxRetain, 7000)                    \
  X(cuDevicePrimaryCtxRelease, 11000)                  \
  X(cuCtxGetCurrent, 4000)                             \
  X(cuCtxPushCurrent, 4000)                            \
  X(cuCtxPopCurrent, 4000)                             \
  X(cuCtxGetId, 12000)                                 \
  X(cuCtxGetDevice, 2000)                              \
  X(cuCtxSynchronize, 2000)                            \
  X(cuModuleLoadDataEx, 2010)                          \
  X(cuModuleUnload, 2000)                              \
  X(cuModuleGetFunction, 2000)                         \
  X(cuModuleGetGlobal, 3020)                           \
  X(cuFuncGetAttribute, 2020)                          \
  X(cuFuncSetAttribute, 9000)                          \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, 6050) \
  X(cuLaunchKernel, 4000)                              \
  X(cuLaunchKernelEx, 11060)                           \
  X(cuGraphCreate, 10000)                              \
  X(cuGraphAddKernelNode, 12000)                       \
  X(cuGraphKernelNodeSetAttribute, 11000)              \
  X(cuGraphInstantiateWithFlags, 11040)                \
  X(cuGraphExecKernelNodeSetParams, 12000)             \
  X(cuGraphLaunch, 10000)                              \
  X(cuGraphExecDestroy, 10000)                         \
  X(cuGraphDestroy, 10000)                             \
  X(cuStreamCreate, 2000)                              \
  X(cuStreamDestroy, 4000)                             \
  X(cuStreamQuery, 2000)                               \
  X(cuStreamSynchronize, 2000)                         \
  X(cuStreamIsCapturing, 10000)                        \
  X(cuThreadExchangeStreamCaptureMode, 10010)          \
  X(cuPointerGetAttribute, 4000)                       \
  X(cuMemGetAddressRange, 3020)                        \
  X(cuMemGetInfo, 3020)                                \
  X(cuMemAlloc, 3020)                                  \
  X(cuMemFree, 3020)                                   \
  X(cuMemsetD8, 3020)                                  \
  X(cuMemcpyAsync, 4000)

#if CUDA_VERSION >= 12040
#define CUKILN_GREEN_CONTEXT_FUNCTIONS(X) \
  X(cuCtxGetDevResource, 12040) X(cuStreamGetGreenCtx, 12040) X(cuGreenCtxGetDevResource, 12040)
#else
#define CUKILN_GREEN_CONTEXT_FUNCTIONS(X)
#endif

// A driver opens without these. One that it lacks returns `CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER`.
#define CUKILN_OPTIONAL_DRIVER_FUNCTIONS(X) \
  X(cuDeviceGetUuid, 11040)                 \
  X(cuEventCreate, 2000)                    \
  X(cuEventDestroy, 4000)                   \
  X(cuEventRecord, 2000)                    \
  X(cuEventElapsedTime, 2000)               \
  X(cuTensorMapEncodeTiled, 12000)          \
  X(cuArray3DCreate, 3020)                  \
  X(cuArrayDestroy, 2000)                   \
  X(cuMemcpy3D, 3020)                       \
  X(cuSurfObjectCreate, 5000)               \
  X(cuSurfObjectDestroy, 5000)              \
  X(cuTexObjectCreate, 5000)                \
  X(cuTexObjectDestroy, 5000)               \
  CUKILN_GREEN_CONTEXT_FUNCTIONS(X)

struct Api {
#define CUKILN_MEMBER(name, version) PFN_##name##_v##version name = nullptr;
  CUKILN_DRIVER_FUNCTIONS(CUKILN_MEMBER)
  CUKILN_OPTIONAL_DRIVER_FUNCTIONS(CUKILN_MEMBER)
#undef CUKILN_MEMBER
};

/// Opens and initializes the driver once. Throws `UnavailableError` with no driver or no GPU.
const Api& api();
bool available();

/// False once the process has begun to exit, and in a forked child: destructors must then leave
/// the driver alone.
bool may_release() noexcept;

/// Throws `DriverError`. `subject`, if any, opens the message, and the driver's `log` ends it.
[[noreturn]] void fail(CUresult result, const char* call, std::string_view subject = {},
                       std::string_view log = {});

inline void check(CUresult result, const char* call, std::string_view subject = {}) {
  if (result != CUDA_SUCCESS) fail(result, call, subject);
}

}  // namespace cukiln::driver

/// Calls a driver function, and throws `DriverError` if it fails.
#define CUKILN_CU(name, ...) \
  ::cukiln::driver::check(::cukiln::driver::api().name(__VA_ARGS__), #name)
