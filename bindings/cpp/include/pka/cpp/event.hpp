// An event marks a point in a queue. Queue::record sets the point, and Queue::wait makes another queue wait for it.
#pragma once

#include <pka/cpp/device.hpp>

namespace pka::inline v1 {

enum class Timing : uint32_t { On = 0, Off = PKA_EVENT_NO_TIMING };

class Event : public Handle<pkaEvent_t, pkaEventDestroy> {
 public:
  using Handle::Handle;
  explicit Event(Device device, Timing timing = Timing::On)
      : Handle(binding::output(pkaEventCreate, device.handle(), static_cast<uint32_t>(timing)), Ownership::Adopt) {}
  // Borrows another library's event.
  static Event fromNative(Device device, void* nativeEvent) {
    return {binding::output(pkaEventImport, device.handle(), nativeEvent), Ownership::Adopt};
  }

  [[nodiscard]] bool done() const { return binding::ready(pkaEventQuery(handle())); }
  void synchronize() const { check(pkaEventSynchronize(handle())); }
  // Waits for both events, and returns the time between them as the device measured it.
  [[nodiscard]] double millisecondsSince(const Event& start) const {
    start.synchronize();
    synchronize();
    return binding::output(pkaEventGetElapsedTime, start.handle(), handle());
  }
  [[nodiscard]] void* native() const { return binding::output(pkaEventGetNative, handle()); }
};

}  // namespace pka::inline v1
