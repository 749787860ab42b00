#include "core/service.h"

#include "core/timeline_registry.h"

namespace pka {

void runNow(Device& device, const std::function<void(Sink&)>& enqueue) {
  for (;;) {
    const std::shared_ptr<Timeline> service = device.serviceQueue();
    const std::lock_guard lock(service->submissions());
    if (service->closed()) continue;  // by a reset on another thread
    device.throwIfLost();
    timelines::activate(*service);
    Sink sink{device, service->native()};
    try {
      enqueue(sink);
    } catch (const std::exception&) {
      device.api().queueSynchronize(sink.queue);
      throw;
    }
    service->synchronize();
    service->noteCaughtUp();
    return;
  }
}

}  // namespace pka
