// Headers of the toolkit that NVRTC can't take whole.
#define NDEBUG
#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/cub.cuh>

#if CUB_VERSION < 200000 || THRUST_VERSION < 200000
#error the versions are missing
#endif

static_assert(alignof(thrust::complex<float>) == 8 && FLT_MAX > UINT32_MAX);

__device__ constexpr int unchecked(int x) { return assert(x < 0), x; }
static_assert(unchecked(1) == 1);

__global__ void library(int* n, thrust::complex<float>* z) {
  __shared__ cub::BlockReduce<int, 64>::TempStorage storage;
  const int sum = cub::BlockReduce<int, 64>(storage).Sum(n[threadIdx.x]);
  n[threadIdx.x] = thrust::max(sum, thrust::make_counting_iterator(3)[2]);
  z[0] = z[1] * thrust::conj(z[2]);
}
