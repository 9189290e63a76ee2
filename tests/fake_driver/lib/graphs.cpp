// Graphs, captured or built node by node.
#include "state.hpp"

namespace cukiln::fake {
namespace {

template <class Handle>
auto& living(Handle graph) {
  if (!graph->alive()) misuse(CUDA_ERROR_INVALID_VALUE, "the graph is dead");
  return *graph;
}

LaunchRecord launch_of(const CUDA_KERNEL_NODE_PARAMS_v2& node) {
  return checked_launch({node.gridDimX, node.gridDimY, node.gridDimZ, node.blockDimX,
                         node.blockDimY, node.blockDimZ, node.sharedMemBytes, nullptr, nullptr, 0},
                        node.func, node.kernelParams, node.extra);
}

void serve_nodes() {
  SERVE(cuGraphAddKernelNode, 12000)
      .as([](CUgraphNode* node, CUgraph graph, const CUgraphNode* after, std::size_t count,
             const CUDA_KERNEL_NODE_PARAMS_v2* params) {
        auto& nodes = living(graph).nodes;
        if (nodes.empty() ? count != 0 : count != 1 || *after != &nodes.back()) {
          misuse(CUDA_ERROR_NOT_SUPPORTED, "the node does not follow the one before it");
        }
        graph->launches.push_back(launch_of(*params));
        *node = &nodes.emplace_back(CUgraphNode_st{graph, nodes.size(), params->func});
      });
  SERVE(cuGraphKernelNodeSetAttribute, 11000)
      .as([](CUgraphNode node, CUkernelNodeAttrID id, const CUkernelNodeAttrValue_v1* value) {
        require(id != CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
        LaunchRecord& launch = living(node->graph).launches[node->position];
        set_attribute(launch, id, *value);
        check_shape(*node->function, launch);
      });
  SERVE(cuGraphExecKernelNodeSetParams, 12000)
      .as([](CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v2* params) {
        require(living(executable).source == &living(node->graph));
        LaunchRecord& before = executable->launches[node->position];
        LaunchRecord after = launch_of(*params);
        after.cluster = before.cluster;
        after.cooperative = before.cooperative;
        after.priority = before.priority;
        after.shared_carveout = before.shared_carveout;
        check_shape(*params->func, after);
        before = after;
      });
}

}  // namespace

void serve_graphs() {
  SERVE(cuGraphCreate, 10000).as([](CUgraph* graph, unsigned flags) {
    require(flags == 0);
    *graph = &state().graphs.emplace_back(CUgraph_st{new_resource()});
  });
  SERVE(cuGraphInstantiateWithFlags, 11040)
      .as([](CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
        require_no_capture_in_the_way();
        *executable = &state().executables.emplace_back(
            CUgraphExec_st{new_resource(), graph, living(graph).launches});
        if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY) != 0) return;
        for (LaunchRecord& launch : (*executable)->launches) launch.priority.reset();
      });
  SERVE(cuGraphLaunch, 10000).as([](CUgraphExec executable, CUstream stream) {
    require(!stream_for_work(stream).capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    if (const CUgraph source = living(executable).source) {
      for (const Copy& copy : source->copies) make(copy);
    }
    for (LaunchRecord launch : living(executable).launches) {
      require_usable(*launch.module, "module of a captured kernel");
      launch.stream = stream;
      queue(launch, stream);
    }
  });
  SERVE(cuGraphDestroy, 10000).as([](CUgraph graph) { living(graph).released = true; });
  SERVE(cuGraphExecDestroy, 10000).as([](CUgraphExec executable) {
    require_no_capture_in_the_way();
    living(executable).released = true;
  });
  serve_nodes();
}

}  // namespace cukiln::fake
