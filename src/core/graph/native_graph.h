// A driver's graph of one or more sections.
#pragma once

#include "core/graph/plan.h"
#include "core/queue/reclaimer.h"
#include "core/queue/submission.h"

namespace pka {

// Calls on one NativeGraph must not overlap, except that `noteChange` may be called during `submit`.
class NativeGraph final : public Resource {
 public:
  // `sections` is one section of a plan, or all of them.
  NativeGraph(Device& device, const CommandList& commands, std::span<const Section> sections);
  ~NativeGraph() override { device_->api().graphDestroy(handle_); }

  [[nodiscard]] Device& device() const override { return *device_; }

  // Notes that a launch has changed. `applyChanges` then tells the driver, once for each launch.
  void noteChange(std::uint32_t position) noexcept;
  void applyChanges(const CommandList& commands);
  // A submit that is still in a queue's backlog would see the changes too, so they have to wait for it.
  [[nodiscard]] bool canApplyChanges() const { return changed_.empty() || !heldIn_ || heldIn_->hasSubmitted(heldAt_); }

  // Whether submitting the graph would not have to wait for its previous run on another queue. `isKnownFreeFor` does
  // not call the driver, but `hasFinished` may.
  [[nodiscard]] bool isKnownFreeFor(const Timeline& queue) const { return latestSubmit_.precedes(&queue); }
  bool hasFinished() { return latestSubmit_.poll(); }
  void submit(Submission& submission);

 private:
  struct Launch {
    std::uint32_t position;
    std::uint32_t nativeIndex;  // this also counts pka's own copy and fill kernels
    bool changed = false;
  };

  void record(CommandTarget& recorder, const CommandList& commands, std::span<const Section> sections);

  Ref<Device> device_;
  pkaPluginGraph_t handle_ = nullptr;
  std::vector<Launch> launches_;  // sorted by position, and without those whose grid is empty
  std::vector<Launch*> changed_;  // has room for all
  PendingWork latestSubmit_;
  std::shared_ptr<Backlog> heldIn_;
  Backlog::Position heldAt_ = 0;
};

// The native graphs of the same sections. A driver runs a native graph on only one queue at a time, so queues that run
// them concurrently each get their own. The lock of the pool's graph guards it.
class NativePool {
 public:
  // With no sections, it never lends a graph.
  NativePool(Device& device, std::span<const Section> sections) : device_(device), sections_(sections) {}

  // These two return null if the sections must be replayed. A graph is lent until the caller drops its reference, which
  // it must do under the lock.
  std::shared_ptr<NativeGraph> lend(const CommandList& commands, const Timeline& queue);
  std::shared_ptr<NativeGraph> build(const CommandList& commands) noexcept;

  void noteChange(std::uint32_t position) noexcept;

 private:
  Device& device_;
  std::span<const Section> sections_;
  std::vector<std::shared_ptr<NativeGraph>> graphs_;
};

}  // namespace pka
