// Makes two ordinary arguments and the block's shape constants, with no change to the kernel.
#include <cstdio>
#include <cukiln/cukiln.hpp>
#include <vector>

constexpr const char* kSource = R"(
__global__ void blur(const float* in, float* out, int width, int radius) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int dx = -radius; dx <= radius; ++dx) sum += in[(x + width + dx) % width];
  if (x < width) out[x] = sum;
})";

int main() try {
  const auto program = cukiln::Jit().program(cukiln::Source::text("blur.cu", kSource));
  const int width = 1000;
  const cukiln::Buffer<float> in(std::vector(width, 1.0F));
  const cukiln::Buffer<float> out(width);

  const auto blur = program.kernel("blur").specialize({"width", "radius", "blockDim"});
  for (const int radius : {1, 3, 1}) {  // two compiles
    blur.launch(blur.config_for(width), in, out, width, radius);
    std::printf("radius %d gives %g\n", radius, static_cast<double>(out.download()[0]));
  }
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
