// Compiles a CUTLASS GEMM at run time, launches it with CUTLASS's own `Params`, and compares it
// with cuBLAS. Built by nvcc, it also times the same kernel as nvcc compiles it.
//
//   example_cutlass [CUTLASS_INCLUDE_DIR [GEMM_CUH]]
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cukiln/cukiln.hpp>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "without_nvcc.hpp"
// CUTLASS comes after that.
#include "gemm.cuh"

namespace {

using Half = cutlass::half_t;
constexpr int kClusterBlocks = 2;
using Gemm = HopperGemm<Half, 128, 256, kClusterBlocks>::Kernel;

constexpr int kM = 4096;
constexpr int kN = 8192;
constexpr int kK = 2048;

void check(int status, const std::string& call) {
  if (status != 0) throw cukiln::Error(call + " returned " + std::to_string(status));
}
#define CHECKED(function, ...) check(function(__VA_ARGS__), #function)

// Sums of their products are exact in any order.
cukiln::Buffer<Half> small_integers(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<Half> values(count);
  for (Half& value : values) value = Half(static_cast<int>(random() % 5) - 2);
  return cukiln::Buffer<Half>(values);
}

Gemm::Params params_for(const Half* a, const Half* b, float* d) {
  Gemm::Arguments arguments{};
  arguments.mode = cutlass::gemm::GemmUniversalMode::kGemm;
  arguments.problem_shape = {kM, kN, kK};
  arguments.mainloop.ptr_A = a;
  arguments.mainloop.ptr_B = b;
  arguments.epilogue.ptr_D = d;
  arguments.mainloop.dA = {kK, {}, kM * kK};
  arguments.mainloop.dB = {kK, {}, kN * kK};
  arguments.epilogue.dD = {kN, {}, kM * kN};
  CHECKED(cudaDeviceGetAttribute, &arguments.hw_info.sm_count, cudaDevAttrMultiProcessorCount, 0);
  if (!Gemm::can_implement(arguments) || Gemm::get_workspace_size(arguments) != 0) {
    throw cukiln::Error("the GEMM does not suit this problem");
  }
  return Gemm::to_underlying_arguments(arguments, nullptr);
}

// cuBLAS stores columns, so it computes the transpose.
std::vector<float> product_by_cublas(const Half* a, const Half* b) {
  const cukiln::Buffer<float> d(kM * kN);
  const float one = 1;
  const float zero = 0;
  cublasHandle_t cublas = nullptr;
  CHECKED(cublasCreate, &cublas);
  CHECKED(cublasGemmEx, cublas, CUBLAS_OP_T, CUBLAS_OP_N, kN, kM, kK, &one, b, CUDA_R_16F, kK, a,
          CUDA_R_16F, kK, &zero, d.data(), CUDA_R_32F, kN, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  CHECKED(cublasDestroy, cublas);
  return d.download();
}

struct Contender {
  const char* name;
  std::function<void()> launch;
  std::vector<float> milliseconds{};
};

// They take turns, so that the GPU's clock and temperature favour none.
void print_times(std::vector<Contender>& contenders) {
  constexpr int kRounds = 101;
  constexpr int kLaunches = 10;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  CHECKED(cudaEventCreate, &start);
  CHECKED(cudaEventCreate, &end);
  for (std::size_t round = 0; round < kRounds; ++round) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      Contender& contender = contenders[(round + turn) % contenders.size()];
      contender.launch();  // the GPU is then busy while the rest are queued
      CHECKED(cudaEventRecord, start);
      for (int i = 0; i < kLaunches; ++i) contender.launch();
      CHECKED(cudaEventRecord, end);
      CHECKED(cudaEventSynchronize, end);
      CHECKED(cudaEventElapsedTime, &contender.milliseconds.emplace_back(), start, end);
    }
  }
  CHECKED(cudaEventDestroy, start);
  CHECKED(cudaEventDestroy, end);
  for (Contender& contender : contenders) {
    std::sort(contender.milliseconds.begin(), contender.milliseconds.end());
    const double median = contender.milliseconds[kRounds / 2];
    std::printf("%s: %.4f ms, %.0f TFLOP/s, %.4f times cukiln's time\n", contender.name,
                median / kLaunches, 2e-9 * kM * kN * kK * kLaunches / median,
                median / contenders[0].milliseconds[kRounds / 2]);
  }
}

#ifdef __CUDACC__
Contender built_by_nvcc(const Gemm::Params& params) {
  CHECKED(cudaFuncSetAttribute, cutlass::device_kernel<Gemm>,
          cudaFuncAttributeMaxDynamicSharedMemorySize, Gemm::SharedStorageSize);
  const auto launch = [&params] {
    cudaLaunchAttribute cluster{};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {kClusterBlocks, 1, 1};
    const cudaLaunchConfig_t config{Gemm::get_grid_shape(params),
                                    Gemm::get_block_shape(),
                                    Gemm::SharedStorageSize,
                                    nullptr,
                                    &cluster,
                                    1};
    void* values[] = {const_cast<Gemm::Params*>(&params)};
    CHECKED(cudaLaunchKernelExC, &config, reinterpret_cast<void*>(cutlass::device_kernel<Gemm>),
            values);
  };
  return {"nvcc", launch};
}
#endif

}  // namespace

int main(int argc, char** argv) try {
  const auto program =
      cukiln::Jit().program(cukiln::Source::file(argc > 2 ? argv[2] : GEMM_CUH),
                            {.arch = "sm_90a",
                             .defines = {"NDEBUG"},
                             .include_dirs = {argc > 1 ? argv[1] : CUTLASS_INCLUDE_DIR}});
  const auto gemm =
      program.kernel("cutlass::device_kernel<HopperGemm<cutlass::half_t, 128, 256, 2>::Kernel>");
  gemm.prepare().set_param(0, Gemm::Params());  // compares the two types, even with no GPU
  gemm.load();

  CHECKED(cudaSetDevice, 0);
  const auto a = small_integers(kM * kK, 1);
  const auto b = small_integers(kN * kK, 2);
  const cukiln::Buffer<float> d(kM * kN);
  const Gemm::Params params = params_for(a.data(), b.data(), d.data());
  const cukiln::LaunchConfig config{.grid = Gemm::get_grid_shape(params),
                                    .block = Gemm::get_block_shape(),
                                    .shared_bytes = Gemm::SharedStorageSize,
                                    .cluster = kClusterBlocks};
  gemm.launch(config, params);

  const auto product = d.download();
  const auto expected = product_by_cublas(a.data(), b.data());
  if (product != expected || std::count(product.begin(), product.end(), 0.0F) > kM * kN / 2) {
    throw cukiln::Error("the product differs from cuBLAS's, or is mostly zeros");
  }
  std::printf("%zu bytes of Params; the product matches cuBLAS\n", sizeof params);

  std::vector<Contender> contenders{{"cukiln", [&] { gemm.launch(config, params); }}};
#ifdef __CUDACC__
  contenders.push_back(built_by_nvcc(params));
#endif
  print_times(contenders);
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
