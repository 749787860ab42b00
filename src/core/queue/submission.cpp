#include "core/queue/submission.h"

#include <algorithm>

namespace pka {

void Submission::refuseAnyCapture(const char* action) const {
  queue_.refuseCapture(action);
  if (capturedByOthers_) Queue::refuseOthersCapture(action);
}

void Submission::launchWatched(const pkaPluginLaunch_t& launch, const char* label, std::uint32_t sharedBytes) {
  const pkaPluginApi_t& api = device().api();
  lookForProfilersIfRequested();
  const trace::Shape shape{std::to_array(launch.grid), std::to_array(launch.block), std::to_array(launch.cluster),
                           std::max(launch.sharedBytes, sharedBytes)};
  traced({trace::Category::Kernel, label, 0, &shape}, [&] {
    const bool inRange = device().backend().wantsRanges();
    if (inRange) api.rangePush(label);
    const pkaResult_t result = api.launch(timeline_.native(), &launch);
    if (inRange) api.rangePop();
    device().check(result);
  });
  if (!queue_.blockAfterLaunch_ || capturedByOthers_) return;
  timeline_.synchronize();
  timeline_.forgetLaunches();
  trace::collect();
}

}  // namespace pka
