// An executable graph.
#pragma once

#include "state/graph.h"
#include "state/stream.h"

namespace pka::cudart {

class Executable {
 public:
  using Handle = cudaGraphExec_t;
  static constexpr const char* kNoun = "executable graph";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidValue;

  explicit Executable(const Graph& graph);

  void launch(Stream& stream) const;
  // Changes nothing, and says why, if the graph has another shape.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);
  // The node is one of the graph that this was instantiated from.
  [[nodiscard]] const Work& workOf(cudaGraphNode_t node) const { return definition_.nodes[indexOf(node)].work; }
  void setWork(cudaGraphNode_t node, Work work);

  Device& device;

 private:
  [[nodiscard]] std::size_t indexOf(cudaGraphNode_t node) const;
  void adopt(Definition definition);

  Definition definition_;
  // Exactly one of these is set.
  std::unique_ptr<Instance> instance_;
  std::shared_ptr<CUgraphExec_st> native_;
};

}  // namespace pka::cudart
