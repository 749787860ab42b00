#include "core/queue/batch/launch_graph.h"

namespace pka {

LaunchGraph::LaunchGraph(Device& device, LaunchList& launches) : device_(device) {
  launches_.copy(launches);
  const pkaPluginApi_t& api = device.api();
  CommandTarget recorder{device, nullptr};
  device.check(api.graphBegin(&recorder.queue, device.native()));
  try {
    for (std::size_t i = 0; i < launches.size(); ++i) recorder.launch(launches[i]);
  } catch (const std::exception&) {
    api.graphEnd(nullptr, recorder.queue);
    throw;
  }
  device.check(api.graphEnd(&handle_, recorder.queue));
}

bool LaunchGraph::update(LaunchList& launches) {
  using enum LaunchList::Difference;
  const auto refuse = [] { fail(PKA_ERROR_INVALID_STATE, "two sequences of launches have the same hash"); };
  if (launches.size() != launches_.size()) refuse();
  LaunchList::Difference greatest = None;
  for (std::uint32_t i = 0; i < launches.size(); ++i) {
    const LaunchList::Difference difference = launches.compare(i, launches_);
    if (difference == None) continue;
    if (difference == Other) refuse();
    greatest = std::max(greatest, difference);
    const pkaPluginLaunch_t launch = launches[i];
    device_.check(device_.api().graphSetLaunch(handle_, i, &launch));
  }
  if (greatest != None) launches_.copy(launches);
  return greatest == Grid;
}

}  // namespace pka
