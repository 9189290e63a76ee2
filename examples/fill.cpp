// Chooses a template argument at run time, then compiles and launches that specialization.
#include <cstdio>
#include <cukiln/cukiln.hpp>

constexpr const char* kSource = R"(
template <class T, int S> __global__ void fill(T* out) {
  out[threadIdx.x] = threadIdx.x < S ? S : 0;
})";

int main() try {
  cukiln::Jit jit;
  auto program = jit.program(cukiln::Source::text("fill.cu", kSource));
  cukiln::Buffer<int> out(8);
  for (int n : {3, 5}) {
    auto fill = program.kernel("fill", {cukiln::type<int>, n});
    fill.launch({.grid = 1, .block = 8}, out);
    for (int value : out.download()) std::printf("%d ", value);
    std::printf("\n");
  }
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
