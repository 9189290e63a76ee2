// 256 small launches, from the first call until the GPU has finished: as a graph, and one by one.
#include <cukiln/cukiln.hpp>
#include <functional>

#include "harness.hpp"
#include "runtime/host.hpp"

namespace cukiln::bench {
namespace {

constexpr int kLaunches = 256;

void replay_benchmark(bool quick) {
  if (!have_gpu("replays")) return;
  const test::Current current;
  const auto owned = test::new_stream();
  CUstream stream = owned.get();
  const auto count =
      Jit({.disk_cache = false})
          .program(Source::text("count.cu", "__global__ void count(int* n) { ++*n; }"))
          .kernel("count");
  const test::HostKernel raw(count.module().cubin(), count.info().symbol);
  const Buffer<int> total(std::vector{0});

  const auto raw_loop = [&] {
    for (int i = 0; i < kLaunches; ++i) {
      test::check_host_call(raw.launch(stream, total.data()), "cuLaunchKernel");
    }
  };
  const auto hand_made = test::captured(stream, raw_loop);
  auto step = count.prepare();
  step.set_param(0, total);
  Graph graph(std::vector(kLaunches, step));
  const auto replay_changing = [&](int launches) {
    for (int i = 0; i < launches; ++i) graph.set_launch(i, step);
    graph.launch(stream);
  };

  struct Way {
    const char* label;
    std::function<void()> queue;
    double least_speed_up = 0;
    std::vector<double> seconds{};
  };
  std::vector<Way> ways{
      {"raw cuLaunchKernel loop", raw_loop},
      {"hand-made graph", [&] { HOST_CU(cuGraphLaunch, hand_made.get(), stream); }},
      {"cukiln::Graph", [&] { replay_changing(0); }, 3.5},
      {"  one launch set anew", [&] { replay_changing(1); }},
      {"  every launch set anew", [&] { replay_changing(kLaunches); }},
  };
  const int rounds = quick ? 1 : 200;
  for (int round = 0; round < rounds; ++round) {
    for (Way& way : ways) {
      way.seconds.push_back(seconds_of([&] {
        way.queue();
        HOST_CU(cuStreamSynchronize, stream);
      }));
    }
  }
  if (test::on_gpu() && total.download()[0] != rounds * kLaunches * std::ssize(ways)) {
    throw Error("some launches did not run");
  }

  Table table({"256 launches", "time", "sooner than raw"});
  for (const Way& way : ways) {
    const double speed_up = median(ways[0].seconds) / median(way.seconds);
    table.add({way.label, readable_time(median(way.seconds)), readable_ratio(speed_up)},
              way.least_speed_up > 0 ? at_least(speed_up, way.least_speed_up) : Target{});
  }
  table.print();
}

}  // namespace
}  // namespace cukiln::bench

int main(int argc, char** argv) {
  return cukiln::bench::run(argc, argv, cukiln::bench::replay_benchmark);
}
