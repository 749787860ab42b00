// A native graph of consecutive launches, which can run them again with other arguments and grids.
#pragma once

#include "core/queue/launch_copy.h"

namespace pka {

class LaunchGraph {
 public:
  LaunchGraph(Device& device, std::span<const LaunchCopy> launches);
  LaunchGraph(const LaunchGraph&) = delete;
  LaunchGraph& operator=(const LaunchGraph&) = delete;
  // No work may use the graph any more. Its kernels may have been unloaded.
  ~LaunchGraph() { device_.api().graphDestroy(handle_); }

  // Gives the driver only the launches that have changed. If this throws, the graph must not be submitted again.
  void update(std::span<const LaunchCopy> launches);
  // `launches` are those of the constructor or of the latest update. The graph takes them, and leaves others there.
  void submit(pkaPluginQueue_t queue, std::span<LaunchCopy> launches);

 private:
  Device& device_;
  std::vector<LaunchCopy> launches_;  // what the driver's graph was last submitted with
  pkaPluginGraph_t handle_ = nullptr;
};

}  // namespace pka
