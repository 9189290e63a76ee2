// As in accesses.cu. These kernels order their stores with fences and flags, so each may have
// warnings, but has a finding only with BUG. They run as two blocks, which are resident together.
#include <cuda/atomic>

__device__ unsigned flag;
__device__ unsigned tickets;

__device__ void put(volatile int* out, int at) {
  out[at] = blockIdx.x * blockDim.x + threadIdx.x;  // write-conflict out, for all
}

__device__ unsigned polled() { return *static_cast<volatile unsigned*>(&flag); }

// It gives up after a few seconds.
template <class Condition>
__device__ void wait_until(Condition holds) {
  for (const long long start = clock64(); !holds();) {
    if (clock64() - start > 10'000'000'000) __trap();
  }
}

// As in the CUDA Programming Guide, the last block has no fence after it takes its ticket.
template <bool BUG>
__global__ void last_block(int* out, const int* in) {
  __shared__ bool is_last;
  put(out, blockIdx.x * blockDim.x + threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) {
    BUG ? __threadfence_block() : __threadfence();
    is_last = atomicInc(&flag, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last) put(out, (1 - blockIdx.x) * blockDim.x + threadIdx.x);
}

template <bool BUG>
__global__ void spin_lock(int* out, const int* in) {
  if (threadIdx.x % 8 != 0) return;
  wait_until([] { return atomicCAS(&flag, 0, 1) == 0; });
  __threadfence();
  put(out, 0);
  if (!BUG) __threadfence();
  atomicExch(&flag, 0);
}

// The lock is handed on by a plain store, which no fence follows.
template <bool BUG>
__global__ void ticket_lock(int* out, const int* in) {
  if (threadIdx.x % 32 != 0) return;
  if (BUG) put(out, 1);
  const unsigned ticket = atomicAdd(&tickets, 1);
  wait_until([&] { return polled() == ticket; });
  put(out, 0);
  __threadfence();
  *static_cast<volatile unsigned*>(&flag) = ticket + 1;
}

template <bool BUG>
__global__ void own_grid_barrier(int* out, const int* in) {
  put(out, blockIdx.x * blockDim.x + threadIdx.x);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(&flag, 1);
    wait_until([] { return polled() == gridDim.x; });
  }
  __syncthreads();
  put(out, (1 - blockIdx.x) * blockDim.x + threadIdx.x);
  if (BUG) put(out, 512 + threadIdx.x);
}

template <bool BUG>
__global__ void release_and_acquire(int* out, const int* in) {
  constexpr auto kScope = BUG ? cuda::thread_scope_block : cuda::thread_scope_device;
  const cuda::atomic_ref<unsigned, kScope> is_done(flag);
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 1) wait_until([&] { return polled() == 1; });
  if (is_done.load(cuda::memory_order_acquire) == blockIdx.x || BUG) put(out, 0);
  is_done.store(1, cuda::memory_order_release);
}

template <bool BUG>
__global__ void flag_in_shared_memory(int* out, const int* in) {
  __shared__ volatile bool is_done;
  if (threadIdx.x == 0) is_done = false;
  __syncthreads();
  if (threadIdx.x == 0) {
    if (BUG) __threadfence_block();
    put(out, blockIdx.x);
    if (!BUG) __threadfence_block();
    is_done = true;
  } else if (threadIdx.x == 32) {
    wait_until([&] { return is_done; });
    put(out, blockIdx.x);
  }
}

template <bool BUG>
__global__ void fences_with_no_flag(int* out, const int* in) {
  __threadfence();
  put(out, BUG ? threadIdx.x : blockIdx.x * blockDim.x + threadIdx.x);
  __threadfence();
}
