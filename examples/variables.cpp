// Writes and reads a module's variables by their C++ names.
#include <array>
#include <cstdio>
#include <cukiln/cukiln.hpp>

constexpr const char* kSource = R"(
__constant__ float limits[2];
namespace stats { __device__ unsigned inside = 0; }

__global__ void count() {
  if (threadIdx.x >= limits[0] && threadIdx.x < limits[1]) atomicAdd(&stats::inside, 1);
}
template <int N> __global__ void report(float* out) { *out = N * limits[1] + stats::inside; })";

int main() try {
  cukiln::Jit jit;
  const auto program = jit.program(cukiln::Source::text("count.cu", kSource));
  const auto module = program.module();

  module.write("limits", std::array{10.0F, 52.0F});  // any other size is refused
  module.kernel("count").launch({.block = 256});
  unsigned inside = 0;
  module.read("stats::inside", inside);
  std::printf("%u threads are inside the limits\n", inside);

  const cukiln::Buffer<float> out(1);
  program.module().write("limits", std::array{0.0F, 100.0F});
  program.kernel("report", {3}).launch({}, out);  // sees these limits, and what `count` counted
  std::printf("the specialization reports %g\n", out.download()[0]);
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
