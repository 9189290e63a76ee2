// Tunes a stencil on its own data, and then runs it. The next run finds the winner stored.
// An argument names another file to use in place of stencil.cu.
#include <cstdio>
#include <cukiln/cukiln.hpp>

int main(int argc, char** argv) try {
  const int width = 4096;
  const int height = 2048;
  std::vector<float> cells(std::size_t{width} * height);
  for (std::size_t n = 0; n < cells.size(); ++n) cells[n] = static_cast<float>(n % width % 5);
  const cukiln::Buffer<float> in(cells);
  const cukiln::Buffer<float> out(std::vector<float>(cells.size(), -1));

  const auto program = cukiln::Jit().program(cukiln::Source::file(argc > 1 ? argv[1] : STENCIL_CU));
  const auto make_launch = [&](const cukiln::Configuration& c) {
    const cukiln::Dim3 grid{(width - 1) / c["X"] + 1, (height - 1) / (c["Y"] * c["ROWS"]) + 1};
    return cukiln::launch_of(program.kernel("stencil", {c["ROWS"]}),
                             {.grid = grid, .block = {c["X"], c["Y"]}}, in, out, width, height);
  };
  const cukiln::TuneSpace space{
      {"X", {32, 64, 128, 256}}, {"Y", {1, 2, 4}}, {"ROWS", {1, 2, 4, 8, 16}}};
  const auto tuned = cukiln::tune(space, {{"width", width}, {"height", height}}, make_launch);
  tuned.launch.launch();

  for (const auto& [name, value] : tuned.best.params)
    std::printf("%s=%s ", name.c_str(), value.c_str());
  std::printf("takes %.1f us; timed %zu configurations\n", 1000 * tuned.time_ms, tuned.timed);
  std::printf("an inner cell is %.3f\n", out.download()[100 * width + 100]);
} catch (const cukiln::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
