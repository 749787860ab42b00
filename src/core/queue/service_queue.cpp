#include "core/queue/service_queue.h"

#include "core/queue/timeline_registry.h"

namespace pka {
namespace {

class ServiceQueue final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::ServiceQueue;

  explicit ServiceQueue(Device& device) : device_(device) {}

  std::shared_ptr<Timeline> get() {
    device_.native();
    const std::lock_guard lock(mutex_);
    if (!timeline_) timeline_ = timelines::create(device_, 0);
    return timeline_;
  }

  std::shared_ptr<Timeline> take() {
    const std::lock_guard lock(mutex_);
    return std::move(timeline_);
  }

 private:
  Device& device_;
  std::mutex mutex_;
  std::shared_ptr<Timeline> timeline_;
};

}  // namespace

void runNow(Device& device, const std::function<void(CommandTarget&)>& enqueue) {
  for (;;) {
    const std::shared_ptr<Timeline> service = device.part<ServiceQueue>().get();
    const std::lock_guard lock(service->submissions());
    if (service->closed()) continue;  // by a reset on another thread
    device.throwIfLost();
    timelines::activate(*service);
    CommandTarget target{device, service->native()};
    try {
      enqueue(target);
    } catch (const std::exception&) {
      device.api().queueSynchronize(target.queue);
      throw;
    }
    service->synchronize();
    service->markAllFinished();
    return;
  }
}

void closeServiceQueue(Device& device) noexcept {
  auto* const service = device.findPart<ServiceQueue>();
  if (const std::shared_ptr<Timeline> timeline = service != nullptr ? service->take() : nullptr)
    timelines::abandon(timeline);
}

}  // namespace pka
