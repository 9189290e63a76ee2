#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "driver/context.hpp"
#include "driver/kernel_call.hpp"

namespace cukiln::driver {

/// An executable graph that runs kernels one after another. It is built node by node, since a
/// stream capture of ours would make the host's calls on other threads fail.
class KernelGraph {
 public:
  KernelGraph(const ContextScope& context, std::span<const KernelCall> calls);
  KernelGraph(const KernelGraph&) = delete;
  KernelGraph& operator=(const KernelGraph&) = delete;
  /// A replay that is queued still finishes.
  ~KernelGraph();

  ContextId context() const { return home_.context; }

  /// For later replays. The function and the attributes must be those that the node has.
  void update(std::size_t position, const KernelCall& call);
  void launch(CUstream stream) const;

 private:
  explicit KernelGraph(const Home& home) : home_(home) {}

  void append(const KernelCall& call);

  Home home_;
  CUgraph graph_ = nullptr;  // updates name its nodes, so it is kept
  CUgraphExec executable_ = nullptr;
  std::vector<CUgraphNode> nodes_;
  bool has_priorities_ = false;
};

}  // namespace cukiln::driver
