#include "core/graph/native_graph.h"

namespace pka {

NativeGraph::NativeGraph(Device& device, const CommandList& commands, std::uint32_t first, std::uint32_t count)
    : device_(device) {
  const pkaPluginApi_t& api = device.api();
  CommandTarget recorder{device, nullptr};
  device.check(api.graphBegin(&recorder.queue, device.native()));
  try {
    commands.forEach(first, count, [&](const Command& command) {
      const std::uint32_t next = recorder.launches;
      command.record(recorder);
      if (command.type() != Command::Type::Launch) return;
      nativeIndices_.push_back(recorder.launches != next ? std::optional(next) : std::nullopt);
    });
  } catch (...) {
    api.graphEnd(nullptr, recorder.queue);
    throw;
  }
  device.check(api.graphEnd(&handle_, recorder.queue));
}

void NativeGraph::setLaunch(std::uint32_t index, const pkaPluginLaunch_t& launch) {
  if (const auto native = nativeIndices_[index])
    device_->check(device_->api().graphSetLaunch(handle_, *native, &launch));
}

void NativeGraph::submit(Submission& submission) {
  latestSubmit_.replaceWith(submission.sharedTimeline());
  submission.timeline().rememberLaunch("those of a graph");
  submission.enqueue([graph = handle_](CommandTarget& target) {
    target.device.check(target.device.api().graphSubmit(graph, target.queue));
  });
  if (!submission.timeline().holding()) return;
  heldIn_ = submission.timeline().backlog();
  heldAt_ = heldIn_->end();
}

}  // namespace pka
