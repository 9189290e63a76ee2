// Picks the block of a plain kernel by timing it.
#include <cstdio>
#include <cukiln/cukiln.hpp>

constexpr const char* kSource = R"(
__global__ void halve(float* cells, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) cells[y * width + x] /= 2;
})";

int main() try {
  const int w = 1000;
  const int h = 700;
  const cukiln::Buffer<float> cells(std::vector<float>(std::size_t{w} * h, 84));
  const auto halve = cukiln::Jit().program(cukiln::Source::text("k.cu", kSource)).kernel("halve");

  const auto tuned = cukiln::tune_block(cukiln::launch_of(halve, {}, cells, w, h), {w, h});
  tuned.launch.launch();
  std::printf("blocks of %s give %g\n", tuned.best.text("block").c_str(), cells.download().back());
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
