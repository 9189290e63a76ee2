// As in accesses.cu. Each thread stores to its own element, and then to that of a partner.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ void put(volatile int* out, int partner) {
  out[id() ^ partner] = id();  // write-conflict out, for all
}

template <bool BUG>
__global__ void block_barrier(int* out, const int* in) {
  put(out, 0);
  __syncthreads();
  put(out, BUG ? 64 : 32);
}

template <bool BUG>
__global__ void voting_barrier(int* out, const int* in) {
  put(out, 0);
  if (!BUG && __syncthreads_or(in[0])) return;
  put(out, 32);
}

template <bool BUG>
__global__ void warp_barrier(int* out, const int* in) {
  put(out, 0);
  __syncwarp();
  put(out, BUG ? 32 : 1);
}

// The halves of a warp pass different numbers of barriers before they meet.
template <bool BUG>
__global__ void half_warps(int* out, const int* in) {
  if (threadIdx.x % 32 < 16) {
    for (int n = 0; n < in[3]; ++n) __syncwarp(0xFFFF);
  }
  put(out, 0);
  if (!BUG) __syncwarp();
  put(out, BUG ? 1 : 16);
}

template <bool BUG>
__global__ void producer_and_consumer(int* out, const int* in) {
  if (threadIdx.x < 32) {
    put(out, 0);
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    if (BUG) put(out, 32);
    asm volatile("bar.sync 1, 64;" ::: "memory");
    if (!BUG) put(out, 32);
  }
}

template <bool BUG>
__global__ void many_barriers(int* out, const int* in) {
  put(out, 0);
  for (int n = 0; n < 8 * in[512]; ++n) __syncthreads();
  put(out, 32);
  if (BUG) put(out, 1);
}

template <bool BUG>
__global__ void grid_barrier(int* out, const int* in) {
  put(out, 0);
  cg::this_grid().sync();
  put(out, 64);
  if (BUG) put(out, 128);
}

#if __CUDA_ARCH__ >= 900
#define IN_CLUSTERS __cluster_dims__(2)
#define SYNC_CLUSTER() cg::this_cluster().sync()
#else
#define IN_CLUSTERS
#define SYNC_CLUSTER()
#endif

template <bool BUG>
__global__ void IN_CLUSTERS cluster_barrier(int* out, const int* in) {
  put(out, 0);
  SYNC_CLUSTER();
  put(out, BUG ? 128 : 64);
}
