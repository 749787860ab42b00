// The nodes of HIP's graphs. The plugin uses them only for chains of launches that never change, because:
// - ROCm prepares a graph's packets in advance only if it has no branches. It enqueues any other graph node by node on
//   streams of its own, as libpka does too.
// - It leaves cooperative launches out of its graphs.
// - Changing a node takes new device memory for the arguments, which ROCm keeps until the graph is destroyed. It also
//   omits the flush that makes sure that the GPU sees them.
#include "plugins/common/cuda_like/vendor.h"

namespace pka::vendor {

Outcome addLaunchNode(const NewNode& node, Function function, const pkaPluginLaunch_t& launch, void** params,
                      void** extra) {
  hipKernelNodeParams description{};
  description.func = function;
  description.gridDim = {launch.grid[0], launch.grid[1], launch.grid[2]};
  description.blockDim = {launch.block[0], launch.block[1], launch.block[2]};
  description.sharedMemBytes = launch.sharedBytes;
  description.kernelParams = params;
  description.extra = extra;
  return api.graphAddKernelNode(node.added, node.graph, node.after.data(), node.after.size(), &description);
}

Outcome addCopyNode(const NewNode& /*node*/, const pkaPluginCopy_t& /*copy*/) { return {kNotSupported}; }

Outcome addFillNode(const NewNode& /*node*/, const pkaPluginFill_t& /*fill*/) { return {kNotSupported}; }

}  // namespace pka::vendor
