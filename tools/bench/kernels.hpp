// The kernels that the benchmarks compile. Each `Workload` is a template on one integer.
#pragma once

#include <string>

namespace cukiln::bench {

struct Workload {
  const char* label;
  const char* name;
  const char* code;

  std::string specialization(int n) const { return name + ("<" + std::to_string(n)) + ">"; }
};

constexpr Workload kNoHeaders{"no headers", "ramp", R"(
template <int STEP> __global__ void ramp(int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * STEP;
}
)"};

/// Nearly all of its time goes to reading headers.
constexpr Workload kCub{"CUB", "prefix_total", R"(
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/std/type_traits>

template <int WEIGHT> __global__ void prefix_total(int* values) {
  constexpr int kThreads = 128;
  __shared__ cub::BlockScan<int, kThreads>::TempStorage scan_space;
  __shared__ cub::BlockReduce<int, kThreads>::TempStorage reduce_space;
  int prefix;
  cub::BlockScan<int, kThreads>(scan_space).InclusiveSum(WEIGHT * values[threadIdx.x], prefix);
  const int total = cub::BlockReduce<int, kThreads>(reduce_space).Sum(prefix);
  if (threadIdx.x == 0) *values = total;
}
)"};

constexpr Workload kGroups{"cooperative groups", "warp_total", R"(
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

template <int WEIGHT> __global__ void warp_total(const __half* values, float* total) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const float sum = cg::reduce(warp, WEIGHT * __half2float(values[threadIdx.x]), cg::plus<float>());
  if (warp.thread_rank() == 0) atomicAdd(total, sum);
}
)"};

/// This and the next need CUTLASS's include folder.
constexpr Workload kCute{"CuTe", "copy_tile", R"(
#include <cute/tensor.hpp>

template <int STEPS> __global__ void copy_tile(const float* from, float* to, int rows, int columns) {
  using namespace cute;
  const auto shape = make_shape(rows, columns);
  const auto tile = make_shape(Int<32>{}, Int<8 * STEPS>{});
  const auto block = make_coord(blockIdx.x, blockIdx.y);
  const auto threads = make_layout(make_shape(Int<32>{}, Int<8>{}));
  Tensor source = local_tile(make_tensor(make_gmem_ptr(from), shape), tile, block);
  Tensor target = local_tile(make_tensor(make_gmem_ptr(to), shape), tile, block);
  copy(local_partition(source, threads, threadIdx.x), local_partition(target, threads, threadIdx.x));
}
)"};

/// A warp-specialized GEMM for `sm_90a`. Its kernel is `cutlass::device_kernel<Gemm<T>::Kernel>`.
constexpr const char* kCutlassGemm = R"(
#include <cute/tensor.hpp>
#include <cutlass/cutlass.h>
#include <cutlass/numeric_types.h>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
#include <cutlass/device_kernel.h>

template <class Element> struct Gemm {
  using Arch = cutlass::arch::Sm90;
  using Unit = cutlass::arch::OpClassTensorOp;
  using Tile = cute::Shape<cute::_128, cute::_128, cute::_64>;
  using Cluster = cute::Shape<cute::_1, cute::_1, cute::_1>;
  using Rows = cutlass::layout::RowMajor;
  using Columns = cutlass::layout::ColumnMajor;
  static constexpr int kAlignment = 16 / sizeof(Element);
  using Epilogue = typename cutlass::epilogue::collective::CollectiveBuilder<
      Arch, Unit, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto, float, float,
      float, Rows, 4, float, Rows, 4, cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;
  using Stages = cutlass::gemm::collective::StageCountAutoCarveout<
      int(sizeof(typename Epilogue::SharedStorage))>;
  using Mainloop = typename cutlass::gemm::collective::CollectiveBuilder<
      Arch, Unit, Element, Rows, kAlignment, Element, Columns, kAlignment, float, Tile, Cluster,
      Stages, cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;
  using Kernel =
      cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, Mainloop, Epilogue>;
};
)";

/// An unrolled 128 x 128 tile of a matrix product. Nearly all of its time goes to optimizing.
constexpr Workload kOptimizerHeavy{"optimizer-heavy", "tile_product", R"(
template <int SCALE> __global__ void __launch_bounds__(256)
tile_product(const float* a, const float* b, float* c, int n) {
  constexpr int kDepth = 16;
  __shared__ float a_tile[kDepth][128], b_tile[kDepth][128];
  const int row = threadIdx.x / 16 * 8, column = threadIdx.x % 16 * 8;
  float sums[8][8] = {};
  for (int start = 0; start < n; start += kDepth) {
#pragma unroll
    for (int step = 0; step < kDepth / 2; ++step) {
      const int k = step * 2 + threadIdx.x / 128, i = threadIdx.x % 128;
      a_tile[k][i] = a[(blockIdx.y * 128 + i) * n + start + k];
      b_tile[k][i] = b[(start + k) * n + blockIdx.x * 128 + i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k)
#pragma unroll
      for (int i = 0; i < 8; ++i)
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] += a_tile[k][row + i] * b_tile[k][column + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i)
#pragma unroll
    for (int j = 0; j < 8; ++j)
      c[(blockIdx.y * 128 + row + i) * n + blockIdx.x * 128 + column + j] = SCALE * sums[i][j];
}
)"};

}  // namespace cukiln::bench
