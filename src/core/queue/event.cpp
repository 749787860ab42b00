#include "core/queue/event.h"

#include "core/base/sized_struct.h"
#include "core/queue/host_function.h"

namespace pka {

Event::Event(Device& device, std::uint32_t flags) : device_(device), flags_(flags) {
  checkFlags(flags, PKA_EVENT_NO_TIMING, "event");
  device.native();
}

Event::Event(Device& device, void* nativeEvent) : device_(device), imported_(true), shared_(true) {
  device.requireInterop();
  if (nativeEvent == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the native event is null");
  fence_ = std::make_shared<Fence>(device, nativeEvent);
}

std::shared_ptr<Fence> Event::latest() const {
  device_->throwIfLost();
  const std::lock_guard lock(mutex_);
  return fence_;
}

void Event::record(Queue& queue) {
  if (&queue.device() != device_.get()) refuseOtherDevice("the event", *device_, queue.device());
  const bool reusable = device_->has(PKA_FEATURE_REUSABLE_EVENTS);
  if (imported_ && !reusable) {
    fail(PKA_ERROR_NOT_SUPPORTED, "on ", device_->selector(), " an imported event can be waited for, but not recorded");
  }
  Submission submission(queue);
  queue.refuseCapture("recording an event");
  {
    const std::lock_guard lock(mutex_);
    if (reusable && fence_ && (shared_ || fence_.use_count() == 1)) {
      fence_->record(submission.timeline().native());
    } else {
      fence_ = recordFence(*device_, submission.timeline().native(), flags_);
    }
  }
  submission.finish();
}

void Event::makeWait(Queue& queue) const {
  std::shared_ptr<Fence> fence = latest();
  Device& waiter = queue.device();
  Submission submission(queue);
  queue.refuseCapture("waiting for an event");
  if (!fence) return;
  const pkaResult_t result = &waiter == device_.get() || waiter.isSiblingOf(*device_)
                                 ? waiter.api().queueWaitEvent(submission.timeline().native(), fence->native())
                                 : PKA_ERROR_NOT_SUPPORTED;
  if (result != PKA_ERROR_NOT_SUPPORTED) {
    waiter.check(result);
  } else if (!fence->done()) {
    enqueueHostWait(submission, std::move(fence));
  }
  submission.finish();
}

bool Event::query() const {
  const std::shared_ptr<Fence> fence = latest();
  if (fence && !fence->done()) return false;
  trace::collect();
  return true;
}

void Event::synchronize() const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Fence> fence = fence_;
  lock.unlock();
  if (fence) fence->wait();  // also on a lost device, whose other queues may still be running
  device_->throwIfLost();
  trace::collect();
}

std::shared_ptr<Fence> Event::latestTimed(const char* which) const {
  if ((flags_ & PKA_EVENT_NO_TIMING) != 0) {
    fail(PKA_ERROR_INVALID_VALUE, "the ", which, " event was created with PKA_EVENT_NO_TIMING");
  }
  std::shared_ptr<Fence> fence = latest();
  if (!fence) fail(PKA_ERROR_INVALID_STATE, "the ", which, " event has never been recorded");
  return fence;
}

std::optional<double> Event::millisecondsSince(const Event& start) const {
  if (start.device_.get() != device_.get()) refuseOtherDevice("the start event", *start.device_, *device_);
  const std::shared_ptr<Fence> first = start.latestTimed("start");
  const std::shared_ptr<Fence> last = latestTimed("end");
  if (!first->done() || !last->done()) return std::nullopt;
  return last->millisecondsSince(*first);
}

void* Event::exportNative() {
  device_->requireInterop();
  const std::lock_guard lock(mutex_);
  if (!fence_) {
    if (!device_->has(PKA_FEATURE_REUSABLE_EVENTS)) {
      fail(PKA_ERROR_INVALID_STATE, "on ", device_->selector(), " an event has no native handle until it is recorded");
    }
    fence_ = std::make_shared<Fence>(*device_, flags_);
  }
  void* nativeEvent = nullptr;
  device_->check(device_->api().eventGetNative(&nativeEvent, fence_->native()));
  shared_ = true;
  return nativeEvent;
}

}  // namespace pka
