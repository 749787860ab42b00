// A driver's graph of some consecutive commands.
#pragma once

#include "core/queue/reclaimer.h"
#include "core/queue/submission.h"

namespace pka {

// Calls on one NativeGraph must not overlap.
class NativeGraph final : public Resource {
 public:
  // The commands must not include a host function.
  NativeGraph(Device& device, const CommandList& commands, std::uint32_t first, std::uint32_t count);
  ~NativeGraph() override { device_->api().graphDestroy(handle_); }

  [[nodiscard]] Device& device() const override { return *device_; }

  // `index` counts only the launches among this graph's commands.
  void setLaunch(std::uint32_t index, const pkaPluginLaunch_t& launch);

  // Whether submitting the graph would not have to wait for its previous run on another queue. `isKnownFreeFor` does
  // not call the driver, but `hasFinished` may.
  [[nodiscard]] bool isKnownFreeFor(const Timeline& queue) const { return latestSubmit_.precedes(&queue); }
  bool hasFinished() { return latestSubmit_.poll(); }
  void submit(Submission& submission);
  // Whether a submit is still in a queue's backlog. `setLaunch` would then change that one too.
  [[nodiscard]] bool isHeld() const { return heldIn_ && !heldIn_->hasSubmitted(heldAt_); }

 private:
  Ref<Device> device_;
  pkaPluginGraph_t handle_ = nullptr;
  // Maps each launch to its index in the driver's graph, which also counts pka's own copy and fill kernels. A launch
  // with an empty grid has no index.
  std::vector<std::optional<std::uint32_t>> nativeIndices_;
  PendingWork latestSubmit_;
  std::shared_ptr<Backlog> heldIn_;
  Backlog::Position heldAt_ = 0;
};

}  // namespace pka
