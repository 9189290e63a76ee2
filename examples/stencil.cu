// The mean of each cell's 5x5 neighbourhood. A thread computes ROWS cells, one below the other.
template <int ROWS>
__global__ void stencil(const float* __restrict__ in, float* __restrict__ out, int width,
                        int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
  if (x >= width) return;

  float sums[ROWS + 4] = {};
#pragma unroll
  for (int row = 0; row < ROWS + 4; ++row) {
    const float* line = in + min(max(top + row - 2, 0), height - 1) * width;
    for (int dx = -2; dx <= 2; ++dx) sums[row] += line[min(max(x + dx, 0), width - 1)];
  }
#pragma unroll
  for (int row = 0; row < ROWS; ++row) {
    const int y = top + row;
    const float sum = sums[row] + sums[row + 1] + sums[row + 2] + sums[row + 3] + sums[row + 4];
    if (y < height) out[y * width + x] = sum * 0.04f;
  }
}
