#include <cuda_fp8.h>

struct alignas(64) TensorMap {
  unsigned char opaque[128];
};

struct Params {
  const float* x;
  float2 shift;
  unsigned char tag[2];
  TensorMap map;
};

struct Captured {
  int count;
  const float* first;
  const float* again;
};

struct Node {
  long long weight;
  const float* value;
};

__device__ const float* bias;

// Each row of `out` is what one of the ways to reach `x` gives.
__global__ void gather(float* out, const float* offset, const float* const* rows, Params params,
                       Captured captured, Captured from_file, const Node* nodes,
                       const float* pool) {
  const int t = threadIdx.x;
  out[t] = offset[t];
  out[4 + t] = rows[t] != nullptr ? rows[t][0] : -1;
  out[8 + t] = params.x[t] + params.shift.x * params.shift.y + params.tag[1];
  out[12 + t] = captured.first[t] + captured.again[t] + captured.count;
  out[16 + t] = from_file.first[t] + from_file.count;
  out[20 + t] = nodes[t % 2].weight * *nodes[t % 2].value;
  out[24 + t] = pool[t] + bias[t];
}

__global__ void mix(float2* z, const __nv_fp8_e4m3* a, const __nv_fp8_e5m2* b, int* partials) {
  const int t = threadIdx.x;
  if (blockIdx.x == 0) z[t] = {-z[t].y + float(a[t]), z[t].x + float(b[t])};
  partials[4 * blockIdx.x + t] = blockIdx.x + t;
}
