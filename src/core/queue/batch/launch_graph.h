// A native graph of consecutive launches, which can run them again with other arguments and grids.
#pragma once

#include "core/queue/batch/launch_list.h"

namespace pka {

class LaunchGraph {
 public:
  LaunchGraph(Device& device, LaunchList& launches);
  LaunchGraph(const LaunchGraph&) = delete;
  LaunchGraph& operator=(const LaunchGraph&) = delete;
  // No work may use the graph any more. Its kernels may have been unloaded.
  ~LaunchGraph() { device_.api().graphDestroy(handle_); }

  // Gives the driver only the launches that have changed, and returns whether a grid has. If this throws, the graph
  // must not be submitted again.
  bool update(LaunchList& launches);
  void submit(pkaPluginQueue_t queue) const { device_.check(device_.api().graphSubmit(handle_, queue)); }

 private:
  Device& device_;
  LaunchList launches_;  // what the driver's graph has
  pkaPluginGraph_t handle_ = nullptr;
};

}  // namespace pka
