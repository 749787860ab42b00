// A driver's graph of some consecutive commands.
#pragma once

#include "core/queue/reclaimer.h"
#include "core/queue/submission.h"

namespace pka {

// Calls on one must not overlap.
class NativeGraph final : public Resource {
 public:
  using Owner = std::unique_ptr<NativeGraph, reclaimer::Retire>;

  // None of the commands is a host function.
  NativeGraph(Device& device, const CommandList& commands, std::uint32_t first, std::uint32_t count);
  ~NativeGraph() override { device_->api().graphDestroy(handle_); }

  [[nodiscard]] Device& device() const override { return *device_; }

  // `index` counts the launches among its commands.
  void setLaunch(std::uint32_t index, const pkaPluginLaunch_t& launch);

  // Whether a submit on the queue would have to wait for no other queue. The first asks no driver.
  [[nodiscard]] bool isKnownFreeFor(const Timeline& queue) const { return latestSubmit_.precedes(&queue); }
  bool hasFinished() { return latestSubmit_.poll(); }
  void submit(Submission& submission);

 private:
  Ref<Device> device_;
  pkaPluginGraph_t handle_ = nullptr;
  // For each launch, its number among the driver's, which also has pka's own kernels. None if it has no blocks.
  std::vector<std::optional<std::uint32_t>> nativeIndices_;
  PendingWork latestSubmit_;
};

}  // namespace pka
