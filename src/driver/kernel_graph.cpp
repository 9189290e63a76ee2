#include "driver/kernel_graph.hpp"

#include "driver/capture.hpp"

namespace cukiln::driver {

// It delegates, so that the destructor runs if a call below fails.
KernelGraph::KernelGraph(const ContextScope& context, std::span<const KernelCall> calls)
    : KernelGraph(context.home()) {
  const RelaxedCapture relaxed;
  CUKILN_CU(cuGraphCreate, &graph_, 0);
  for (const KernelCall& call : calls) append(call);
  CUKILN_CU(cuGraphInstantiateWithFlags, &executable_, graph_,
            has_priorities_ ? CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0);
}

KernelGraph::~KernelGraph() {
  release_at(home_, [this] {
    if (executable_ != nullptr) api().cuGraphExecDestroy(executable_);
    if (graph_ != nullptr) api().cuGraphDestroy(graph_);
  });
}

void KernelGraph::append(const KernelCall& call) {
  CUgraphNode node = nullptr;
  CUKILN_CU(cuGraphAddKernelNode, &node, graph_, nodes_.empty() ? nullptr : &nodes_.back(),
            nodes_.empty() ? 0 : 1, &call.kernel);
  nodes_.push_back(node);
  for (const auto& attribute : std::span(call.attributes).first(call.attribute_count)) {
    // This one is for streams only. It permits an early start, and a full wait is as correct.
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION) continue;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PRIORITY) has_priorities_ = true;
    CUKILN_CU(cuGraphKernelNodeSetAttribute, node, attribute.id, &attribute.value);
  }
}

void KernelGraph::update(std::size_t position, const KernelCall& call) {
  const RelaxedCapture relaxed;
  CUKILN_CU(cuGraphExecKernelNodeSetParams, executable_, nodes_.at(position), &call.kernel);
}

void KernelGraph::launch(CUstream stream) const { CUKILN_CU(cuGraphLaunch, executable_, stream); }

}  // namespace cukiln::driver
