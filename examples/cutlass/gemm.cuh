// A warp-specialized GEMM for Hopper, put together from unmodified CUTLASS. The host includes this
// file for the kernel's `Params`, and cukiln compiles it for the kernel itself.
#pragma once

// Under NVRTC, CuTe stands a struct aligned to 64 in for `CUtensorMap`, which CUDA 13 aligns to
// 128. So that `Params` has the host's layout, the header that does so is not told about NVRTC.
#ifdef __CUDACC_RTC__
#include <cutlass/numeric_types.h>

#include <cute/arch/copy.hpp>
#include <cute/arch/util.hpp>
#include <cute/container/alignment.hpp>
#include <cute/container/array.hpp>
#include <cute/container/bit_field.hpp>
#include <cute/numeric/numeric_types.hpp>
#undef __CUDACC_RTC__
#include <cute/arch/copy_sm90_desc.hpp>
#define __CUDACC_RTC__ 1
#endif

#include <cute/tensor.hpp>
// CUTLASS needs CuTe first.
#include <cutlass/device_kernel.h>
#include <cutlass/numeric_types.h>

#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

/// D = A B. The rows of A and D, and the columns of B, are contiguous. D holds floats.
template <class Input, int TileM, int TileN, int ClusterM>
struct HopperGemm {
  using Arch = cutlass::arch::Sm90;
  using Cores = cutlass::arch::OpClassTensorOp;
  using Rows = cutlass::layout::RowMajor;
  using Columns = cutlass::layout::ColumnMajor;
  using Tile = cute::Shape<cute::Int<TileM>, cute::Int<TileN>, cute::Int<64>>;
  using Cluster = cute::Shape<cute::Int<ClusterM>, cute::Int<1>, cute::Int<1>>;
  static constexpr int kInputsPerLoad = 16 / sizeof(Input);

  using Epilogue = typename cutlass::epilogue::collective::CollectiveBuilder<
      Arch, Cores, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto, float, float,
      void, Rows, 4, float, Rows, 4,
      cutlass::epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;
  using Stages = cutlass::gemm::collective::StageCountAutoCarveout<static_cast<int>(
      sizeof(typename Epilogue::SharedStorage))>;
  using Mainloop = typename cutlass::gemm::collective::CollectiveBuilder<
      Arch, Cores, Input, Rows, kInputsPerLoad, Input, Columns, kInputsPerLoad, float, Tile,
      Cluster, Stages, cutlass::gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;
  using Kernel =
      cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int>, Mainloop, Epilogue>;
};
