// Adding, listing and changing the nodes of a graph.
#include <algorithm>

#include "api/entry.h"
#include "state/executable.h"
#include "state/nvidia.h"

using namespace pka::cudart;

namespace {

// Each of these turns a call's parameters into work. `old` is what the node did before, if it exists.

Work toWork(Device& device, const cudaKernelNodeParams& launch, const Work& old) {
  if (launch.extra != nullptr)
    fail(cudaErrorNotSupported, "give a kernel node's arguments in kernelParams, not in extra");
  pkaLaunchConfig_t config = launchConfig(launch.gridDim, launch.blockDim, launch.sharedMemBytes);
  if (old.call) {
    config.flags = old.call->config.flags;
    std::ranges::copy(old.call->config.cluster, config.cluster);
  }
  return launchWork(launch.func, config, launch.kernelParams, device);
}

Work toWork(Device& device, const cudaMemcpy3DParms& copy, const Work& /*old*/) {
  return copyWork(describeCopy(copy), copy.kind, device);
}

Work toWork(Device& device, const cudaMemsetParams& fill, const Work& /*old*/) {
  if (fill.elementSize != 1 && fill.elementSize != 2 && fill.elementSize != 4) {
    fail(cudaErrorInvalidValue, "elementSize is ", fill.elementSize, ", but must be 1, 2 or 4");
  }
  const cudaExtent extent{fill.width * fill.elementSize, fill.height, 1};
  const pkaRegion_t rows = regionOf({fill.dst, fill.pitch}, {}, extent, cudaErrorInvalidValue);
  return fillWork({0, 0, rows, {extent.width, extent.height, 1}, &fill.value, fill.elementSize}, device);
}

Work toWork(Device& /*device*/, const cudaHostNodeParams& call, const Work& /*old*/) {
  return hostWork(required(call.fn, "fn"), call.userData);
}

cudaMemcpy3DParms oneRow(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void*>(from)}, .dstPtr = {to}, .extent = {bytes, 1, 1}, .kind = kind};
}

std::size_t indexIn(cudaGraph_t graph, cudaGraphNode_t node) {
  const auto place = table<NodePlace>().get(node);
  if (place->graph != graph) fail(cudaErrorInvalidValue, "the node ", node, " belongs to another graph");
  return place->index;
}

void addDependency(Node& node, std::size_t earlier) {
  if (std::ranges::count(node.after, earlier) != 0) fail(cudaErrorInvalidValue, "a dependency is given twice");
  node.after.push_back(earlier);
}

cudaGraphNode_t addNode(cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                        const std::function<Work(Device&)>& makeWork) {
  const auto owner = table<Graph>().get(graph);
  std::vector<Node>& nodes = owner->editable().nodes;
  Node node{makeWork(owner->device)};
  for (size_t i = 0; i < count; ++i) addDependency(node, indexIn(graph, (&required(after, "dependencies"))[i]));
  nodes.push_back(std::move(node));
  return table<NodePlace>().add(std::make_shared<NodePlace>(NodePlace{graph, nodes.size() - 1}), nodes.back().handle);
}

cudaError_t addNode(const char* function, cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                    size_t count, const auto* parameters) {
  return get(function, node, [&] {
    return addNode(graph, after, count,
                   [&](Device& device) { return toWork(device, required(parameters, "params"), {}); });
  });
}

// Keeps the node's graph alive.
struct FoundNode {
  explicit FoundNode(cudaGraphNode_t handle) : FoundNode(*table<NodePlace>().get(handle)) {}
  explicit FoundNode(const NodePlace& place)
      : graph(table<Graph>().get(place.graph)), work(graph->definition.nodes[place.index].work) {}

  std::shared_ptr<Graph> graph;
  Work& work;
};

Work replacementFor(const Work& old, Device& device, const auto* parameters) {
  Work work = toWork(device, required(parameters, "params"), old);
  if (work.type != old.type) fail(cudaErrorInvalidValue, "the node has the type ", old.type, ", and not ", work.type);
  return work;
}

cudaError_t setInGraph(const char* function, cudaGraphNode_t node, const auto* parameters) {
  return call(function, [&] {
    const FoundNode found(node);
    found.work = replacementFor(found.work, found.graph->device, parameters);
  });
}

cudaError_t setInExecutable(const char* function, cudaGraphExec_t handle, cudaGraphNode_t node,
                            const auto* parameters) {
  return call(function, [&] {
    const auto executable = table<Executable>().get(handle);
    executable->setWork(node, replacementFor(executable->workOf(node), executable->device, parameters));
  });
}

}  // namespace

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t afterCount) {
  return get(__func__, node, [&] { return addNode(graph, after, afterCount, [](Device&) { return Work(); }); });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t afterCount, const cudaKernelNodeParams* launch) {
  return addNode(__func__, node, graph, after, afterCount, launch);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t afterCount, const cudaMemcpy3DParms* copy) {
  return addNode(__func__, node, graph, after, afterCount, copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t afterCount, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = oneRow(to, from, bytes, kind);
  return addNode(__func__, node, graph, after, afterCount, &copy);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t afterCount, const cudaMemsetParams* fill) {
  return addNode(__func__, node, graph, after, afterCount, fill);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t afterCount, const cudaHostNodeParams* call) {
  return addNode(__func__, node, graph, after, afterCount, call);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t afterCount, cudaGraph_t child) {
  return get(__func__, node, [&] {
    return addNode(graph, after, afterCount,
                   [&](Device& device) { return childWork(device, table<Graph>().get(child)->editable()); });
  });
}

// What an edge's data asks for is an early start, which a correct program cannot rely on.
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* /*edges*/, size_t count) {
  return call(__func__, [&] {
    const auto owner = table<Graph>().get(graph);
    for (size_t i = 0; i < count; ++i) {
      addDependency(owner->editable().nodes[indexIn(graph, (&required(to, "to"))[i])],
                    indexIn(graph, (&required(from, "from"))[i]));
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call(__func__, [&] {
    const auto listed = table<Graph>().get(graph);
    const size_t room = required(count, "count");
    if (listed->native) return nvidia::call("cuGraphGetNodes", listed->native.get(), nodes, count);
    const std::vector<Node>& all = listed->definition.nodes;
    *count = nodes == nullptr ? all.size() : std::min(room, all.size());
    for (size_t i = 0; nodes != nullptr && i < room; ++i) nodes[i] = i < all.size() ? all[i].handle : nullptr;
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return get(__func__, type, [&] { return FoundNode(node).work.type; });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* launch) {
  return get(__func__, launch, [&] {
    const std::shared_ptr<KernelCall> found = FoundNode(node).work.call;
    if (!found) fail(cudaErrorInvalidValue, "the node ", node, " is not a kernel node");
    const pkaLaunchConfig_t& config = found->config;
    return cudaKernelNodeParams{const_cast<void*>(found->stub),
                                {config.grid[0], config.grid[1], config.grid[2]},
                                {config.block[0], config.block[1], config.block[2]},
                                config.sharedBytes,
                                found->addresses.data()};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return setInGraph(__func__, node, launch);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy) {
  return setInGraph(__func__, node, copy);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill) {
  return setInGraph(__func__, node, fill);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call) {
  return setInGraph(__func__, node, call);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return setInExecutable(__func__, executable, node, launch);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* copy) {
  return setInExecutable(__func__, executable, node, copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  const cudaMemcpy3DParms copy = oneRow(to, from, bytes, kind);
  return setInExecutable(__func__, executable, node, &copy);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* fill) {
  return setInExecutable(__func__, executable, node, fill);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* call) {
  return setInExecutable(__func__, executable, node, call);
}
