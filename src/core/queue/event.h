// The user's events, which behave like CUDA's on every backend. An event stands for the latest time that it was
// recorded, and a Fence holds that record.
#pragma once

#include "core/queue/fence.h"
#include "core/queue/submission.h"

namespace pka {

// A point in a queue's work, which other queues can wait for.
struct QueuePoint {
  std::shared_ptr<Fence> fence;
  std::shared_ptr<DeferredError> errors;  // of the queue that it was recorded on, if any

  // `othersOwnIt` says that another library may record or destroy the native event as soon as the call returns.
  void makeWait(Submission& submission, bool othersOwnIt = false) const;
  void passErrorsTo(DeferredError& waiter) const;
};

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
  // Throws if the latest record was captured.
  [[nodiscard]] QueuePoint latest() const;
  void recordInCapture(const Submission& submission);
  void waitInCapture(const Capture::Point& point, Queue& queue, const Submission& submission) const;
  [[nodiscard]] bool othersOwnTheRecord() const;
  [[nodiscard]] std::shared_ptr<Fence> latestTimed(const char* which) const;

  Ref<Device> device_;
  const std::uint32_t flags_ = 0;
  const bool imported_ = false;
  mutable std::mutex mutex_;
  QueuePoint record_;                               // it has no fence until the event is recorded or shared
  std::shared_ptr<const Capture::Point> captured_;  // if set, it is the latest record
  std::atomic<bool> shared_{false};  // another library knows the native event, so it must stay the same one
};

}  // namespace pka
