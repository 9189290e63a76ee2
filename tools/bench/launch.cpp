// The host time of a launch beside a raw cuLaunchKernel, and the time of a look-up.
#include <cukiln/cukiln.hpp>
#include <functional>
#include <latch>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "allocations.hpp"
#include "harness.hpp"
#include "runtime/host.hpp"
#include "support/text.hpp"

namespace cukiln::bench {
namespace {

constexpr const char* kAxpySource = R"(
template <class T, int BLOCK> __global__ void axpy(T a, const T* x, T* y, int n) {
  const int i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < n) y[i] += a * x[i];
})";

// A stream's queue holds about a thousand launches. Past that, the GPU would be what is timed.
constexpr int kBurst = 128;
constexpr int kThreads = 16;

struct Contender {
  const char* label;
  std::optional<double> target_ratio;
  std::function<double()> burst;
  std::vector<double> seconds{};
  std::size_t allocations = 0;
};

template <class Action>
std::function<double()> burst_of(Action launch) {
  return [launch] {
    return seconds_of([&] {
             for (int i = 0; i < kBurst; ++i) launch();
           }) /
           kBurst;
  };
}

/// Each round starts with another contender, so that drift and order favour none.
void interleave(std::vector<Contender>& contenders, Stream stream, int rounds) {
  for (auto& contender : contenders) contender.burst();
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      Contender& contender = contenders[(round + turn) % contenders.size()];
      synchronize(stream);
      const std::size_t before = allocation_count();
      const double seconds = contender.burst();
      contender.allocations += allocation_count() - before;
      contender.seconds.push_back(seconds);
    }
  }
  synchronize(stream);
}

void measure_launches(const Program& program, Stream stream, int rounds) {
  const auto held = program.kernel("axpy", {type<float>, 32});
  const test::HostKernel raw(held.module().cubin(), held.info().symbol);
  const Buffer<float> x(std::vector(32, 1.0F));
  const Buffer<float> y(std::vector(32, 0.0F));
  const LaunchConfig config{.grid = 1, .block = 32, .stream = stream};
  auto prepared = held.prepare();
  prepared.set_config(config);
  prepared.set_param("a", 2.0F);
  prepared.set_param("x", x);
  prepared.set_param("y", y);
  prepared.set_param("n", 32);

  const auto specialized = held.specialize({"a", "n", "blockDim"});
  for (const int n : {29, 30, 31}) specialized.launch(config, 2.0F, x, y, n);

  const auto launch_raw = [&, launch = test::host().cuLaunchKernel] {
    float a = 2;
    float* pointers[] = {x.data(), y.data()};
    int n = 32;
    void* params[] = {&a, &pointers[0], &pointers[1], &n};
    if (launch(raw.function(), 1, 1, 1, 32, 1, 1, 0, stream, params, nullptr) != CUDA_SUCCESS) {
      throw Error("the raw launch failed");
    }
  };
  const auto launch_held = burst_of([&] { held.launch(config, 2.0F, x, y, 32); });
  const auto launch_with_no_context = [&, context = test::current_context()] {
    HOST_CU(cuCtxSetCurrent, nullptr);
    const double seconds = launch_held();
    HOST_CU(cuCtxSetCurrent, context);
    return seconds;
  };
  std::vector<Contender> contenders{
      {"raw cuLaunchKernel", {}, burst_of(launch_raw)},
      {"raw again, to show the noise", {}, burst_of(launch_raw)},
      {"held kernel", 1.03, launch_held},
      {"prepared launch", 1.03, burst_of([&] { prepared.launch(); })},
      {"specialized kernel, values seen before", 1.06,
       burst_of([&] { specialized.launch(config, 2.0F, x, y, 32); })},
      {"look-up and launch", 1.05, burst_of([&] {
         program.kernel("axpy", {type<float>, 32}).launch(config, 2.0F, x, y, 32);
       })},
      {"held kernel, no context current", {}, launch_with_no_context},
  };
  interleave(contenders, stream, rounds);

  Table table({stream == nullptr ? "launch on the default stream" : "launch on a created stream",
               "host time", "to raw", "allocations"});
  for (const auto& contender : contenders) {
    const double ratio = median(contender.seconds) / median(contenders[0].seconds);
    Target target;
    if (contender.target_ratio) {
      target = at_most(ratio, *contender.target_ratio, "x, no allocation");
      target.met = target.met && contender.allocations == 0;
    }
    table.add({contender.label, readable_time(median(contender.seconds)), readable_ratio(ratio),
               std::to_string(contender.allocations)},
              target);
  }
  table.print();
}

/// Look-ups a second, by all the threads together. `look_up` takes the thread's number.
template <class LookUp>
double look_up_rate(int threads, int count, const LookUp& look_up) {
  std::vector<double> rates(5);
  for (double& rate : rates) {
    std::latch ready(threads + 1);
    std::latch start(1);
    std::vector<std::jthread> running(threads);
    for (int thread = 0; thread < threads; ++thread) {
      running[thread] = std::jthread([&, thread] {
        look_up(thread);
        ready.count_down();
        start.wait();
        for (int i = 0; i < count; ++i) look_up(thread);
      });
    }
    ready.arrive_and_wait();
    rate = static_cast<double>(threads) * count / seconds_of([&] {
             start.count_down();
             running.clear();
           });
  }
  return median(rates);
}

void measure_look_ups(const Program& program, int count) {
  std::vector<std::string> names(kThreads);
  for (int i = 0; i < kThreads; ++i) names[i] = formatted("axpy<float, {}>", 32 + i);
  const auto kernels = program.prefetch(names);

  // The baseline is what an application would write for itself.
  std::mutex mutex;
  std::unordered_map<std::string, Kernel> map;
  for (int i = 0; i < kThreads; ++i) map.emplace(names[i], kernels[i]);
  const auto in_map = [&](int i) {
    const std::lock_guard lock(mutex);
    return map.at(names[i]);
  };
  const auto by_arguments = [&](int i) { return program.kernel("axpy", {type<float>, 32 + i}); };
  const auto by_text = [&](int i) { return program.kernel(names[i]); };

  Table table({"look-up alone", "cukiln", "a locked map", "to the map"});
  const double map_time = 1 / look_up_rate(1, count * 4, in_map);
  const auto add_time = [&](const char* label, const auto& look_up) {
    const double time = 1 / look_up_rate(1, count * 4, look_up);
    table.add(
        {label, readable_time(time), readable_time(map_time), readable_ratio(time / map_time)},
        at_most(time * 1e9, 100, " ns"));
  };
  add_time("by template arguments", by_arguments);
  add_time("by text", by_text);

  const auto add_rate = [&](const char* label, int spread) {
    const double rate = look_up_rate(kThreads, count, [&](int i) { by_arguments(i % spread); });
    const double map_rate = look_up_rate(kThreads, count / 8, [&](int i) { in_map(i % spread); });
    table.add({label, formatted("{:.1f} M/s", rate / 1e6), formatted("{:.1f} M/s", map_rate / 1e6),
               readable_ratio(rate / map_rate)},
              at_least(rate / 1e6, 10, " M/s"));
  };
  add_rate("16 threads, one name", 1);
  add_rate("16 threads, a name each", kThreads);
  table.print();
}

void launch_benchmark(bool quick) {
  const auto program = Jit({.disk_cache = false}).program(Source::text("axpy.cu", kAxpySource));
  if (have_gpu("launches")) {
    const test::Current current;
    const auto created = test::new_stream();
    for (Stream stream : {Stream{}, created.get()}) {
      measure_launches(program, stream, quick ? 2 : 900);
    }
  }
  measure_look_ups(program, quick ? 1000 : 400000);
}

}  // namespace
}  // namespace cukiln::bench

int main(int argc, char** argv) {
  return cukiln::bench::run(argc, argv, cukiln::bench::launch_benchmark);
}
