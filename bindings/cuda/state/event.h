// An event.
#pragma once

#include <pka/runtime/streams.h>

#include "state/device.h"

namespace pka::cudart {

struct Capture;

struct Event {
  using Handle = cudaEvent_t;
  static constexpr const char* kNoun = "event";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidResourceHandle;

  Event(Device& owner, bool isTimed)
      : device(owner), event(outputOf(pkaEventCreate, owner.handle, isTimed ? 0 : PKA_EVENT_NO_TIMING)) {}

  Device& device;
  const OwnedEvent event;

  // If the latest record was captured: the capture, and the nodes that came before the record.
  std::atomic<bool> isCaptured{false};
  std::weak_ptr<Capture> capture;
  std::vector<std::size_t> afterNodes;
};

}  // namespace pka::cudart
