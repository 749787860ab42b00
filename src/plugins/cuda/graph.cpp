// The nodes of CUDA's graphs.
#include "plugins/common/cuda_like/graph.h"

#include <cstring>

#include "plugins/common/cuda_like/kernel.h"
#include "plugins/common/cuda_like/table.h"
#include "plugins/cuda/extensions.h"
#include "support/region.h"

namespace pka::vendor {
namespace {

using cuda_like::as;
using cuda_like::check;

// CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC and CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC.
constexpr GraphEdge kProgrammaticEdge{.fromPort = 1, .type = 1};

CUDA_KERNEL_NODE_PARAMS describeLaunch(Function function, const pkaPluginLaunch_t& launch, void** params,
                                       void** extra) {
  return {function,        launch.grid[0],  launch.grid[1],     launch.grid[2], launch.block[0],
          launch.block[1], launch.block[2], launch.sharedBytes, params,         extra};
}

// A batched queue calls this for every launch, so it is as lean as a launch.
void setLaunch(pkaPluginGraph_t handle, std::uint32_t index, const pkaPluginLaunch_t* launch) {
  const auto& graph = as<cuda_like::Graph>(handle);
  auto& kernel = as<cuda_like::Kernel>(launch->kernel);
  if (!kernel.isReadyFor(launch->sharedBytes)) [[unlikely]] {
    const cuda_like::DeviceScope scope(graph.device.context());
    kernel.prepareLaunch(launch->sharedBytes);
  }
  cuda_like::LaunchArguments arguments(*launch);
  const CUDA_KERNEL_NODE_PARAMS node =
      describeLaunch(kernel.function(), *launch, arguments.params(), arguments.extra());
  const cuda_like::CurrentContext current(graph.device.context());  // without one, driver 580 crashes
  check(api.graphSetKernelNode(graph.executable, graph.launches.at(index), &node));
}

}  // namespace

Outcome addLaunchNode(const NewNode& node, Function function, const pkaPluginLaunch_t& launch, void** params,
                      void** extra) {
  LaunchAttributes room{};
  const std::span attributes = prepareAttributes(room, function, launch);
  const CUDA_KERNEL_NODE_PARAMS description = describeLaunch(function, launch, params, extra);
  const std::size_t plainEdges = node.startsEarly ? 0 : node.after.size();
  Outcome outcome = api.graphAddKernelNode(node.added, node.graph, node.after.data(), plainEdges, &description);
  if (outcome.ok() && node.startsEarly) {
    outcome = api.graphAddEdges(node.graph, node.after.data(), node.added, &kProgrammaticEdge, 1);
  }
  for (const CUlaunchAttribute& attribute : attributes) {
    if (outcome.ok()) outcome = api.graphSetKernelAttribute(*node.added, attribute.id, &attribute.value);
  }
  return outcome;
}

Outcome addCopyNode(const NewNode& node, const pkaPluginCopy_t& copy) {
  CUDA_MEMCPY3D box = describeCopy(copy);
  // One row may be longer than the largest pitch, and needs none.
  if (isOneRow(copy.extent)) box.srcPitch = box.srcHeight = box.dstPitch = box.dstHeight = 0;
  return api.graphAddCopyNode(node.added, node.graph, node.after.data(), node.after.size(), &box, node.context);
}

Outcome addFillNode(const NewNode& node, const pkaPluginFill_t& fill) {
  CUDA_MEMSET_NODE_PARAMS rows{.dst = reinterpret_cast<CUdeviceptr>(fill.dst.pointer),
                               .pitch = isOneRow(fill.extent) ? 0 : fill.dst.rowPitch,
                               .elementSize = fill.patternBytes,
                               .width = fill.extent[0] / fill.patternBytes,
                               .height = fill.extent[1]};
  std::memcpy(&rows.value, fill.pattern, fill.patternBytes);
  return api.graphAddFillNode(node.added, node.graph, node.after.data(), node.after.size(), &rows, node.context);
}

void addGraphUpdates(pkaPluginApi_t& table) { table.graphSetLaunch = cuda_like::guarded<setLaunch>; }

}  // namespace pka::vendor
