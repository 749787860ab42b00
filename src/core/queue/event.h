// The user's events, which behave like CUDA's on every backend. An event stands for the latest time that it was
// recorded, and a Fence holds that record.
#pragma once

#include "core/queue/fence.h"
#include "core/queue/submission.h"

namespace pka {

class Event final : public Object {
 public:
  static constexpr Kind kKind = Kind::Event;

  Event(Device& device, std::uint32_t flags);
  // Borrows a vendor's event.
  Event(Device& device, void* nativeEvent);

  [[nodiscard]] Device& device() const override { return *device_; }

  void record(Queue& queue);
  void makeWait(Queue& queue) const;
  [[nodiscard]] bool query() const;
  void synchronize() const;
  // Returns nothing until both events have completed.
  [[nodiscard]] std::optional<double> millisecondsSince(const Event& start) const;
  void* exportNative();

 private:
  struct Record {
    std::shared_ptr<Fence> fence;           // null until the event is recorded or shared
    std::shared_ptr<DeferredError> errors;  // of the queue that it was recorded on, if any

    void passErrorsTo(DeferredError& waiter) const;
  };

  [[nodiscard]] Record latest() const;
  [[nodiscard]] bool othersOwnTheRecord() const;
  [[nodiscard]] std::shared_ptr<Fence> latestTimed(const char* which) const;

  Ref<Device> device_;
  const std::uint32_t flags_ = 0;
  const bool imported_ = false;
  mutable std::mutex mutex_;
  Record record_;
  std::atomic<bool> shared_{false};  // another library knows the native event, so it must stay the same one
};

}  // namespace pka
