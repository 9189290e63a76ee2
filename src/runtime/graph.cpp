#include <cukiln/error.hpp>
#include <cukiln/graph.hpp>
#include <optional>
#include <utility>

#include "driver/capture.hpp"
#include "driver/kernel_graph.hpp"
#include "runtime/access.hpp"
#include "runtime/kernel_state.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace detail {

struct GraphState {
  std::vector<Launch> launches;
  /// For the context that it was last used in.
  std::optional<driver::KernelGraph> built{};
};

namespace {

// The call refers to `pointers`, and they to the values in `launch`.
driver::KernelCall checked_call(const driver::ContextScope& context, std::size_t position,
                                const Launch& launch, std::vector<void*>& pointers) try {
  KernelState& kernel = Access::state(launch);
  pointers.resize(kernel.entry().params.size());
  Access::locate_values(launch, pointers.data());
  LaunchConfig config = Access::config(launch);
  config.stream = nullptr;  // a graph ignores it, so it may be gone
  return kernel.in(context).checked_call(config, pointers.data());
} catch (const ArgumentError& error) {
  throw ArgumentError(formatted("launch {} of the graph: {}", position, error.what()));
}

bool is_built_for(const GraphState& graph, const driver::ContextScope& context) {
  return graph.built && graph.built->context() == context.id();
}

void build_graph(GraphState& graph, const driver::ContextScope& context) {
  std::vector<std::vector<void*>> pointers(graph.launches.size());
  std::vector<driver::KernelCall> calls(graph.launches.size());
  for (std::size_t at = 0; at < calls.size(); ++at) {
    calls[at] = checked_call(context, at, graph.launches[at], pointers[at]);
  }
  graph.built.emplace(context, calls);
}

bool fits_same_node(const Launch& before, const Launch& after) {
  return &Access::state(before) == &Access::state(after) &&
         Access::config(before).cluster == Access::config(after).cluster &&
         Access::config(before).cooperative == Access::config(after).cooperative;
}

}  // namespace
}  // namespace detail

Graph::Graph(std::vector<Launch> launches) : state_(std::make_unique<detail::GraphState>()) {
  state_->launches = std::move(launches);
  detail::build_graph(*state_, driver::ContextScope());
}

Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

detail::GraphState& Graph::state() const {
  if (!state_) throw ArgumentError("the graph has been moved from");
  return *state_;
}

void Graph::set_launch(std::size_t position, const Launch& launch) {
  detail::GraphState& graph = state();
  if (const std::size_t count = graph.launches.size(); position >= count) {
    throw ArgumentError(formatted("the graph has {} launch{}, counted from 0, so none at {}", count,
                                  count == 1 ? "" : "es", position));
  }
  const driver::ContextScope context;
  std::vector<void*> pointers;
  const driver::KernelCall call = detail::checked_call(context, position, launch, pointers);
  if (detail::is_built_for(graph, context) &&
      detail::fits_same_node(graph.launches[position], launch)) {
    graph.built->update(position, call);
  } else {
    graph.built.reset();
  }
  graph.launches[position] = launch;
}

void Graph::launch(Stream stream) {
  detail::GraphState& graph = state();
  const driver::ContextScope context;
  // The driver can't capture the launch of a graph, so the host's capture gets the launches.
  if (stream != nullptr && driver::is_capturing(context.cuda(), stream)) {
    for (Launch step : graph.launches) {
      step.set_stream(stream);
      step.launch();
    }
    return;
  }
  if (!detail::is_built_for(graph, context)) detail::build_graph(graph, context);
  graph.built->launch(stream);
}

}  // namespace cukiln
