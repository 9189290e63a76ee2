// The dot products of a batch of vectors with one other. Each block leaves a partial sum, so the
// job verifies their totals, however many blocks share a vector.
#include <cuda_fp8.h>

__global__ void batched_dot(const __nv_fp8_e4m3* const* vectors, const float* weights, int length,
                            float* partials) {
  const __nv_fp8_e4m3* vector = vectors[blockIdx.y];
  float sum = 0;
  for (int at = blockIdx.x * 32 + threadIdx.x; at < length; at += gridDim.x * 32) {
    sum += static_cast<float>(vector[at]) * weights[at];
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x == 0) partials[blockIdx.y * gridDim.x + blockIdx.x] = sum;
}
