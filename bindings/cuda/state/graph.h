// A graph as a CUDA program sees it: nodes that it can list, add and change. Instantiating one plays its nodes into one
// of pka's captures. As in CUDA, the program must not use one graph on two threads at once.
#pragma once

#include <pka/runtime/graphs.h>

#include <functional>
#include <optional>

#include "state/allocations.h"

namespace pka::cudart {

// A launch that owns copies of its arguments.
struct KernelCall {
  const void* stub = nullptr;
  pkaLaunchConfig_t config{};
  std::vector<std::vector<std::byte>> values;
  std::vector<void*> addresses;     // of the values
  std::vector<pkaArg_t> arguments;  // which point into the values too
};

// What a node does.
struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(pkaQueue_t)> enqueue;  // may be empty
  std::shared_ptr<KernelCall> call;         // only for a kernel
  std::uint32_t launches = 0;               // how many of pka's launch indices it takes
};

struct Node {
  Work work;
  std::vector<std::size_t> after;     // indices of other nodes
  std::optional<std::size_t> stream;  // numbers the streams of the capture that the node comes from
  cudaGraphNode_t handle = newHandle<cudaGraphNode_t>();
};

struct Definition {
  std::vector<Node> nodes;
  std::vector<std::shared_ptr<Allocation>> memory;  // what cudaFreeAsync was given during the capture
};

struct Graph {
  using Handle = cudaGraph_t;
  static constexpr const char* kNoun = "graph";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidValue;

  // Throws for a graph of the driver's, which may have other libraries' work, and so has no definition here.
  Definition& editable();

  Device& device;
  Definition definition;
  std::shared_ptr<CUgraph_st> native;  // set if NVIDIA's driver did the capture
};

// What a node's handle refers to.
struct NodePlace {
  using Handle = cudaGraphNode_t;
  static constexpr const char* kNoun = "graph node";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidValue;

  cudaGraph_t graph;
  std::size_t index;
};

// These also add and remove the handles of the graph's nodes.
cudaGraph_t addGraph(Graph graph);
void removeGraph(cudaGraph_t handle);

// A definition as one of pka's graphs.
struct Instance {
  Instance(Device& device, const Definition& definition);

  OwnedGraph graph;
  std::vector<std::uint32_t> firstLaunch;  // for each node
};

// A node that runs a snapshot of a whole graph.
Work childWork(Device& device, const Definition& definition);

}  // namespace pka::cudart
