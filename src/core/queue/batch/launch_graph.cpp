#include "core/queue/batch/launch_graph.h"

#include <algorithm>

namespace pka {

LaunchGraph::LaunchGraph(Device& device, std::span<const LaunchCopy> launches)
    : device_(device), launches_(launches.size()) {
  const pkaPluginApi_t& api = device.api();
  CommandTarget recorder{device, nullptr};
  device.check(api.graphBegin(&recorder.queue, device.native()));
  try {
    for (const LaunchCopy& launch : launches) launch.enqueue(recorder);
  } catch (const std::exception&) {
    api.graphEnd(nullptr, recorder.queue);
    throw;
  }
  device.check(api.graphEnd(&handle_, recorder.queue));
}

void LaunchGraph::update(std::span<const LaunchCopy> launches) {
  if (!std::ranges::equal(launches, launches_, &LaunchCopy::differsOnlyInGridAndArguments)) {
    fail(PKA_ERROR_INVALID_STATE, "two sequences of launches have the same hash");
  }
  for (std::uint32_t i = 0; i < launches.size(); ++i) {
    if (launches[i].hasGridAndArgumentsOf(launches_[i])) continue;
    device_.check(device_.api().graphSetLaunch(handle_, i, &launches[i].native()));
  }
}

void LaunchGraph::submit(pkaPluginQueue_t queue, std::span<LaunchCopy> launches) {
  const pkaResult_t result = device_.api().graphSubmit(handle_, queue);
  std::ranges::swap_ranges(launches, launches_);
  device_.check(result);
}

}  // namespace pka
