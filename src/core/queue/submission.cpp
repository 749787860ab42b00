#include "core/queue/submission.h"

#include <algorithm>

#include "core/queue/batch/batcher.h"

namespace pka {

void Submission::refuseAnyCapture(const char* action) const {
  queue_.refuseCapture(action);
  if (capturedByOthers_) Queue::refuseOthersCapture(action);
}

Queue& Submission::helper(std::size_t index) const {
  auto& helpers = queue_.helpers_;
  while (helpers.size() <= index) helpers.push_back(std::make_unique<Queue>(device(), queue_.priorityFlags_));
  return *helpers[index];
}

void Submission::launchSlowly(const pkaPluginLaunch_t& launch, const char* label, std::uint32_t sharedBytes,
                              const KernelLayout& kernel) {
  lookForProfilersIfRequested();
  Batcher* const batcher = timeline_.batcher();
  if (batcher != nullptr && !timeline_.holding() && !device().backend().wantsRanges()) {
    return batcher->launch(launch, kernel);
  }
  const trace::Shape shape{std::to_array(launch.grid), std::to_array(launch.block), std::to_array(launch.cluster),
                           std::max(launch.sharedBytes, sharedBytes)};
  traced({trace::Category::Kernel, label, 0, &shape}, [&] {
    const char* range = device().backend().wantsRanges() ? label : nullptr;
    if (timeline_.holding()) return timeline_.backlog()->add(launch, kernel, range);
    target().launch(launch, range);
  });
  if (!queue_.blockAfterLaunch_ || capturedByOthers_) return;
  timeline_.synchronize();
  timeline_.forgetLaunches();
  trace::collect();
  deferredError()->rethrowOnce();
}

}  // namespace pka
