#include <algorithm>
#include <cukiln/error.hpp>
#include <cukiln/graph.hpp>
#include <optional>
#include <span>
#include <tuple>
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
  /// What runs each of them, as of the last build. A specialized kernel has several.
  std::vector<const KernelState*> kernels{};
  /// For the context that it was last used in.
  std::optional<driver::KernelGraph> built{};
  /// There: the variables of each kernel that has some, in the order of its first launch.
  std::vector<const KernelVariables*> variables{};
  /// A value may have to be copied from one module to another during a replay.
  bool shares_variables = false;
  bool has_empty_launches = false;
};

namespace {

struct CheckedCall {
  KernelState& kernel;
  /// An empty launch has none.
  std::optional<driver::KernelCall> call;
};

// The call refers to `pointers`, and they to the values in `launch`.
CheckedCall checked_call(const driver::ContextScope& context, std::size_t position,
                         const Launch& launch, std::vector<void*>& pointers) try {
  pointers.resize(Access::state(launch).params().size());
  Access::locate_values(launch, pointers.data());
  LaunchConfig config = Access::config(launch);
  config.stream = nullptr;  // a graph ignores it, so it may be gone
  KernelState& kernel = Access::state(launch).code_for(config, pointers.data(), true);
  return {kernel, kernel.in(context).checked_call(config, pointers.data())};
} catch (const ArgumentError& error) {
  throw ArgumentError(formatted("launch {} of the graph: {}", position, error.what()));
}

bool is_built_for(const GraphState& graph, const driver::ContextScope& context) {
  return graph.built && graph.built->context() == context.id();
}

void note_variables(GraphState& graph, const KernelVariables& variables) {
  if (variables.empty() || std::ranges::count(graph.variables, &variables) > 0) return;
  for (const KernelVariables* other : graph.variables) {
    if (variables.takes_values_from(*other) || other->takes_values_from(variables)) {
      graph.shares_variables = true;
    }
  }
  graph.variables.push_back(&variables);
}

void build_graph(GraphState& graph, const driver::ContextScope& context) {
  graph.built.reset();
  graph.kernels.clear();
  graph.variables.clear();
  graph.shares_variables = false;
  std::vector<std::vector<void*>> pointers(graph.launches.size());
  std::vector<driver::KernelCall> calls;
  for (std::size_t at = 0; at < graph.launches.size(); ++at) {
    const auto [kernel, call] = checked_call(context, at, graph.launches[at], pointers[at]);
    graph.kernels.push_back(&kernel);
    if (!call) continue;
    calls.push_back(*call);
    note_variables(graph, kernel.in(context).variables());
  }
  graph.has_empty_launches = calls.size() < graph.launches.size();
  graph.built.emplace(context, calls);
}

bool fits_same_node(const Launch& before, const Launch& after) {
  const auto fixed = [](const LaunchConfig& it) {
    return std::tuple(it.cluster, it.cooperative, it.priority, it.shared_carveout, is_empty(it));
  };
  return fixed(Access::config(before)) == fixed(Access::config(after));
}

// An empty launch has no node.
std::size_t node_of(const GraphState& graph, std::size_t position) {
  if (!graph.has_empty_launches) return position;
  return static_cast<std::size_t>(std::ranges::count_if(
      std::span(graph.launches).first(position),
      [](const Launch& launch) { return !is_empty(Access::config(launch)); }));
}

void launch_one_by_one(const GraphState& graph, Stream stream) {
  for (Launch step : graph.launches) {
    step.set_stream(stream);
    step.launch();
  }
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
  const auto [kernel, call] = detail::checked_call(context, position, launch, pointers);
  if (detail::is_built_for(graph, context) && graph.kernels[position] == &kernel &&
      detail::fits_same_node(graph.launches[position], launch)) {
    if (call) graph.built->update(detail::node_of(graph, position), *call);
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
    return detail::launch_one_by_one(graph, stream);
  }
  if (!detail::is_built_for(graph, context)) detail::build_graph(graph, context);
  if (graph.shares_variables) return detail::launch_one_by_one(graph, stream);
  for (const auto* variables : graph.variables) {
    variables->prepare(detail::VariableAccess::Time::once, stream);
  }
  graph.built->launch(stream);
}

}  // namespace cukiln
