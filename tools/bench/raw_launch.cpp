// The baseline of bench_python.py: launches from a loop in C++, in Python's process and context.
#include <array>

#include "driver/api.hpp"

extern "C" __attribute__((visibility("default"))) int launch_axpy(CUfunction axpy, CUstream stream,
                                                                  float* x, float* y, int n,
                                                                  int times) {
  const auto launch = cukiln::driver::api().cuLaunchKernel;
  float a = 2;
  std::array<void*, 4> params{&a, &x, &y, &n};
  for (int at = 0; at < times; ++at) {
    const CUresult result = launch(axpy, 1, 1, 1, 32, 1, 1, 0, stream, params.data(), nullptr);
    if (result != CUDA_SUCCESS) return result;
  }
  return CUDA_SUCCESS;
}
