// An open CUDA or HIP device. It holds the context, and makes it current for those driver calls that need it.
#pragma once

#include <atomic>

#include "plugins/common/cuda_like/event.h"
#include "plugins/common/cuda_like/host_call.h"
#include "plugins/common/cuda_like/thread_state.h"

namespace pka::cuda_like {

// Groups of driver calls. For each group, a driver may or may not require a current context.
enum class CallKind : std::uint32_t {
  Launch = 1 << 0,
  Copy = 1 << 1,
  BoxCopy = 1 << 2,
  Fill = 1 << 3,
  Record = 1 << 4,
  WaitEvent = 1 << 5,
  StreamStatus = 1 << 6,
  EventStatus = 1 << 7,
  CaptureStatus = 1 << 8,
};

// A reference to a device's default context, or a borrowed context.
class ContextReference : Immovable {
 public:
  ContextReference(vendor::DeviceId device, void* borrowed)
      : device_(device), owned_(borrowed == nullptr), context_(vendor::openContext(device, borrowed)) {}
  ~ContextReference() {
    if (owned_) vendor::closeContext(device_);
  }
  [[nodiscard]] vendor::Context get() const { return context_; }

 private:
  vendor::DeviceId device_;
  bool owned_;
  vendor::Context context_;
};

class Device : Immovable {
 public:
  using Handle = pkaPluginDevice_t;

  Device(vendor::DeviceId device, void* borrowedContext);

  [[nodiscard]] vendor::DeviceId id() const { return id_; }
  [[nodiscard]] vendor::Context context() const { return context_.get(); }
  [[nodiscard]] std::uint64_t maxPitch() const { return maxPitch_; }
  EventPool& events() { return events_; }
  Latches& latches() { return latches_; }

  // Makes a driver call that takes one of this device's streams or events. Switching the context and back costs more
  // than everything else that pka adds to a launch. So the call is tried without the switch, until the driver has once
  // refused a call of this kind.
  template <typename Call>
  vendor::Outcome call(CallKind kind, const Call& call) {
    if constexpr (vendor::kStreamsKnowTheirDevice) {
      if ((kindsThatNeedContext_.load(std::memory_order_relaxed) & static_cast<std::uint32_t>(kind)) == 0) [[likely]] {
        const vendor::Outcome outcome = call();
        if (outcome.ok() || !vendor::mayLackContext(outcome.status)) [[likely]]
          return outcome;
        noteRefusal(kind, outcome.call);
      }
    }
    const CurrentContext current(context());
    return call();
  }

 private:
  [[gnu::cold]] void noteRefusal(CallKind kind, const char* call);

  std::atomic<std::uint32_t> kindsThatNeedContext_{0};
  vendor::DeviceId id_;
  std::uint64_t maxPitch_;
  ContextReference context_;
  alignas(64) EventPool events_;  // kept off the cache line that every launch reads
  Latches latches_;
};

}  // namespace pka::cuda_like
