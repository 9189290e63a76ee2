#include <algorithm>
#include <cukiln/tune.hpp>

#include "runtime/access.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/occupancy.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

// Powers of two, and three times those from 96 on, up to the first that covers `size`.
std::vector<std::int64_t> block_sides(std::int64_t size, std::int64_t most) {
  std::vector<std::int64_t> sides;
  for (const int side : {1, 2, 4, 8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024}) {
    if (side <= most && (sides.empty() || sides.back() < size)) sides.push_back(side);
  }
  return sides;
}

// Whole warps. A row of fewer than 8 threads wastes memory bandwidth, unless the problem's is too.
std::vector<Dim3> block_shapes(const Dim3& usual, const Dim3& problem,
                               const detail::Limits& limits) {
  std::vector<Dim3> shapes{usual};
  if (limits.required_block) return shapes;
  for (const auto x : block_sides(problem.x, detail::kMaxBlock.x)) {
    for (const auto y : block_sides(problem.y, detail::kMaxBlock.y)) {
      for (const auto z : block_sides(problem.z, detail::kMaxBlock.z)) {
        const Dim3 shape{x, y, z};
        const std::int64_t threads = detail::volume(shape);
        if (shape != usual && x >= std::min<std::int64_t>(8, problem.x) && threads % 32 == 0 &&
            threads <= limits.max_threads) {
          shapes.push_back(shape);
        }
      }
    }
  }
  return shapes;
}

}  // namespace

TuneResult tune_block(const Launch& launch, Dim3 problem, const TuneOptions& options) {
  const LaunchConfig& given = detail::Access::config(launch);
  const driver::ContextScope context;
  const detail::Limits& limits = detail::Access::state(launch).in(context, given.stream).limits();
  const Dim3 usual = detail::config_covering(limits, problem, given.shared_bytes,
                                             detail::best_block_size(limits, given.shared_bytes))
                         .block;
  const Dim3 cluster = limits.required_cluster.value_or(given.cluster);

  TuneAxis axis{"block", {}};
  std::map<std::string, Dim3> shapes;
  for (const Dim3& shape : block_shapes(usual, problem, limits)) {
    const auto& name = axis.values.emplace_back(formatted("{}x{}x{}", shape.x, shape.y, shape.z));
    shapes.emplace(name.text, shape);
  }
  const auto with_block = [&](const Configuration& configuration) {
    LaunchConfig config = given;
    config.block = shapes.at(configuration.text("block"));
    config.grid = grid_covering(problem, config.block, cluster);
    config.may_be_empty = true;
    Launch shaped = launch;
    shaped.set_config(config);
    return shaped;
  };
  return tune({axis}, {{"x", problem.x}, {"y", problem.y}, {"z", problem.z}}, with_block, options);
}

}  // namespace cukiln
