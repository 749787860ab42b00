#include "core/queue/submission.h"

#include <algorithm>

namespace pka {

void Submission::refuseAnyCapture(const char* action) const {
  queue_.refuseCapture(action);
  if (capturedByOthers_) Queue::refuseOthersCapture(action);
}

void Submission::launchSlowly(const pkaPluginLaunch_t& launch, const char* label, std::uint32_t sharedBytes,
                              std::span<const std::uint32_t> paramSizes) {
  lookForProfilersIfRequested();
  const trace::Shape shape{std::to_array(launch.grid), std::to_array(launch.block), std::to_array(launch.cluster),
                           std::max(launch.sharedBytes, sharedBytes)};
  traced({trace::Category::Kernel, label, 0, &shape}, [&] {
    const char* range = device().backend().wantsRanges() ? label : nullptr;
    if (timeline_.holding()) return timeline_.backlog()->add(launch, paramSizes, range);
    target().launch(launch, range);
  });
  if (!queue_.blockAfterLaunch_ || capturedByOthers_) return;
  timeline_.synchronize();
  timeline_.forgetLaunches();
  trace::collect();
  deferredError()->rethrowOnce();
}

}  // namespace pka
