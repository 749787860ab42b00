// Owns one of a plugin's events.
#pragma once

#include "core/device/device.h"

namespace pka {

class Fence {
 public:
  Fence(Device& device, std::uint32_t flags) : device_(device) {
    device.check(device.api().eventCreate(&native_, device.native(), flags));
  }
  // Borrows a vendor's event.
  Fence(Device& device, void* nativeEvent) : device_(device) {
    device.check(device.api().eventImport(&native_, device.native(), nativeEvent));
  }
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence() { device_->api().eventDestroy(native_); }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] pkaPluginEvent_t native() const { return native_; }

  // The caller holds the queue's lock.
  void record(pkaPluginQueue_t queue) { device_->check(device_->api().eventRecord(native_, queue)); }
  [[nodiscard]] bool done() const { return device_->checkReady(device_->api().eventQuery(native_)); }
  void wait() const { device_->check(device_->api().eventSynchronize(native_)); }

  [[nodiscard]] double millisecondsSince(const Fence& start) const {
    double milliseconds = 0;
    device_->check(device_->api().eventGetElapsedTime(&milliseconds, start.native_, native_));
    return milliseconds;
  }

 private:
  Ref<Device> device_;
  pkaPluginEvent_t native_ = nullptr;
};

inline std::shared_ptr<Fence> recordFence(Device& device, pkaPluginQueue_t queue,
                                          std::uint32_t flags = PKA_EVENT_NO_TIMING) {
  auto fence = std::make_shared<Fence>(device, flags);
  fence->record(queue);
  return fence;
}

}  // namespace pka
