#include "driver/green_context.hpp"

#include "driver/capture.hpp"

namespace cukiln::driver {

std::optional<int> context_multiprocessors() {
#if CUDA_VERSION >= 12040
  CUcontext context = nullptr;
  CUdevResource resource{};
  if (api().cuCtxGetCurrent(&context) == CUDA_SUCCESS &&
      api().cuCtxGetDevResource(context, &resource, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS) {
    return static_cast<int>(resource.sm.smCount);
  }
#endif
  return std::nullopt;
}

std::optional<int> stream_multiprocessors([[maybe_unused]] CUstream stream) {
#if CUDA_VERSION >= 12040
  if (stream == nullptr || stream == CU_STREAM_LEGACY || is_capturing(api(), stream)) {
    return std::nullopt;
  }
  CUgreenCtx green = nullptr;
  CUdevResource resource{};
  if (api().cuStreamGetGreenCtx(stream, &green) == CUDA_SUCCESS && green != nullptr &&
      api().cuGreenCtxGetDevResource(green, &resource, CU_DEV_RESOURCE_TYPE_SM) == CUDA_SUCCESS) {
    return static_cast<int>(resource.sm.smCount);
  }
#endif
  return std::nullopt;
}

}  // namespace cukiln::driver
