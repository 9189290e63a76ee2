#pragma once

#include <cukiln/graph.hpp>
#include <cukiln/launch.hpp>
#include <optional>
#include <utility>
#include <vector>

namespace cukiln::runner {

/// Launches that are queued together: one by one, or as the replay of a graph.
class LaunchSequence {
 public:
  LaunchSequence(std::vector<Launch> launches, bool as_graph) : launches_(std::move(launches)) {
    if (as_graph) graph_.emplace(launches_);
  }

  void queue() {
    if (graph_) return graph_->launch();
    for (const auto& launch : launches_) launch.launch();
  }

 private:
  std::vector<Launch> launches_;
  std::optional<Graph> graph_;
};

}  // namespace cukiln::runner
