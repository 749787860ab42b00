// Owns one of a plugin's events, whose record may still be waiting in a queue's backlog.
#pragma once

#include "core/queue/backlog.h"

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

  // Returns a new fence, which is recorded when the backlog gets there. Needs the queue's lock.
  static std::shared_ptr<Fence> recordAfter(const std::shared_ptr<Backlog>& backlog, Device& device,
                                            std::uint32_t flags);
  // The caller holds the queue's lock, and the queue's backlog is empty.
  void record(pkaPluginQueue_t queue) {
    device_->check(device_->api().eventRecord(native_, queue));
    unrecorded_.store(false, std::memory_order_relaxed);
  }

  [[nodiscard]] Device& device() const { return *device_; }
  // Whether the driver has yet to be given the record.
  [[nodiscard]] bool held() const { return backlog_ && !backlog_->hasSubmitted(position_); }
  void waitWhileHeld() const {
    if (backlog_) backlog_->waitUntilSubmitted(position_);
  }

  [[nodiscard]] bool done() const;
  void wait() const;
  // For a lost device: whether the work before the fence may still be running.
  [[nodiscard]] bool pending() const noexcept;

  // The rest must not be called while the fence is held.

  // Makes a queue wait for the fence. Returns false, having enqueued nothing, if the driver cannot do that.
  bool tryEnqueueWait(CommandTarget& target) const;
  [[nodiscard]] double millisecondsSince(const Fence& start) const;
  [[nodiscard]] void* exportNative() const;

 private:
  [[nodiscard]] bool unrecorded() const { return unrecorded_.load(std::memory_order_relaxed); }
  void requireRecord() const;

  Ref<Device> device_;
  pkaPluginEvent_t native_ = nullptr;
  std::shared_ptr<Backlog> backlog_;  // null unless the first record went through one
  Backlog::Position position_ = 0;
  // Stays set if a held record fails. The queue is then waited for instead, so the fence counts as done.
  std::atomic<bool> unrecorded_{false};
};

inline std::shared_ptr<Fence> recordFence(Device& device, pkaPluginQueue_t queue, std::uint32_t flags) {
  auto fence = std::make_shared<Fence>(device, flags);
  fence->record(queue);
  return fence;
}

}  // namespace pka
