// Copies between any two places, by the best means that the queue's device has.
#pragma once

#include "core/transfer/endpoint.h"
#include "core/transfer/submit.h"

namespace pka {

// A checked copy. It keeps its buffers alive.
struct CopyCommand {
  Endpoint dst;
  Endpoint src;
  Extent extent;

  [[nodiscard]] bool crossesContexts(const Device& user) const {
    return dst.isConfinedElsewhere(user) || src.isConfinedElsewhere(user);
  }
  void enqueue(CommandTarget& target) const;
  // Like `enqueue`, but traced, and in queue order even where the driver would not keep it. A copy that is alone may be
  // staged, which can mark the submission's ticket as reached.
  Progress submit(Submission& submission, Submitted how) const;
  // Returns `enqueue` as a function of the target.
  [[nodiscard]] auto driverCalls(const Device& user) const;
};

void copyBox(const pkaCopyDesc_t& desc, Queue& queue);
// Copies through host memory, for when the queue's device cannot address both sides. It waits for the queue's earlier
// work, and returns when the copy is complete.
void copyThroughHost(const CopyCommand& copy, Queue& queue);

// For a call that is going to wait anyway: lets the queue's backlog empty first, since held transfers cannot be staged.
// Call it before the Submission. `action` names the call in the error during a capture.
void waitForHeldWork(Queue& queue, const char* action);

// Uses the plugin's copy or pka's kernel, whichever is faster. The target's device must have allocated both sides.
void copyOwnMemory(CommandTarget& target, pkaPluginRegion_t dst, pkaPluginRegion_t src, Extent extent);
// Uses the plugin's copy, on the whole box or on its parts.
void copyNatively(CommandTarget& target, pkaPluginRegion_t dst, pkaPluginRegion_t src, Extent extent);
inline void copyRow(CommandTarget& target, const void* dst, std::uint32_t dstMemory, const void* src,
                    std::uint32_t srcMemory, std::size_t bytes) {
  const Extent row{bytes, 1, 1};
  copyNatively(target, denseRegion(dst, dstMemory, row), denseRegion(src, srcMemory, row), row);
}

// Copies within the device or to and from the host on the device's service queue, and waits.
void copyNow(Device& device, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src, const Extent& extent);

}  // namespace pka
