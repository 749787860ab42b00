#include "core/queue/event.h"

#include "core/base/sized_struct.h"
#include "core/queue/host_function.h"
#include "core/queue/timeline_registry.h"

namespace pka {

Event::Event(Device& device, std::uint32_t flags) : device_(device), flags_(flags) {
  checkFlags(flags, PKA_EVENT_NO_TIMING, "event");
  device.native();
}

Event::Event(Device& device, void* nativeEvent) : device_(device), imported_(true), shared_(true) {
  device.requireInterop();
  if (nativeEvent == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the native event is null");
  record_.fence = std::make_shared<Fence>(device, nativeEvent);
}

void Event::Record::passErrorsTo(DeferredError& waiter) const {
  if (errors) waiter.inheritFrom(*errors);
}

Event::Record Event::latest() const {
  const std::lock_guard lock(mutex_);
  return record_;
}

// Another library may then use, record or destroy the native event as soon as a call returns. So a record of it, or a
// wait for it, cannot stay in a backlog.
bool Event::othersOwnTheRecord() const { return imported_ || (shared_ && device_->has(PKA_FEATURE_REUSABLE_EVENTS)); }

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
    Timeline& timeline = submission.timeline();
    const bool mustReuse = othersOwnTheRecord();
    if (mustReuse && (timeline.holding() || record_.fence.use_count() > 1))
      timelines::flushBacklogs(device_->backend());
    if (mustReuse || (reusable && record_.fence.use_count() == 1 && !timeline.holding() && !record_.fence->held())) {
      record_.fence->record(timeline.native());
    } else {
      record_.fence = timeline.record(flags_);
    }
    if (record_.errors != timeline.deferredError()) record_.errors = timeline.deferredError();
  }
  submission.finish();
}

void Event::makeWait(Queue& queue) const {
  device_->throwIfLost();
  const Record record = latest();
  Device& waiter = queue.device();
  Submission submission(queue);
  queue.refuseCapture("waiting for an event");
  if (!record.fence) return;
  Timeline& timeline = submission.timeline();
  const bool driverKnowsIt = &waiter == device_.get() || waiter.isSiblingOf(*device_);
  bool staysOnHost = driverKnowsIt && (timeline.holding() || record.fence->held());
  if (staysOnHost && (!timeline.mayHold() || othersOwnTheRecord())) {
    timelines::flushBacklogs(waiter.backend());
    staysOnHost = false;
  }
  if (staysOnHost) {
    if (record.fence->held()) holdUntilRecorded(submission, record.fence);
    submission.enqueue([record, errors = submission.deferredError()](CommandTarget& target) {
      if (!record.fence->tryEnqueueWait(target)) record.fence->wait();
      record.passErrorsTo(*errors);
    });
  } else if (CommandTarget target = submission.target();
             (driverKnowsIt && record.fence->tryEnqueueWait(target)) || record.fence->done()) {
    record.passErrorsTo(*submission.deferredError());
  } else {
    enqueueHostWait(submission, [record, errors = submission.deferredError()] {
      record.fence->wait();
      record.passErrorsTo(*errors);
    });
  }
  submission.finish();
}

bool Event::query() const {
  device_->throwIfLost();
  const Record record = latest();
  if (record.fence && !record.fence->done()) return false;
  trace::collect();
  if (record.errors) record.errors->rethrowOnce();
  return true;
}

void Event::synchronize() const {
  const Record record = latest();
  if (record.fence) record.fence->wait();  // also on a lost device, whose other queues may still be running
  device_->throwIfLost();
  trace::collect();
  if (record.errors) record.errors->rethrowOnce();
}

std::shared_ptr<Fence> Event::latestTimed(const char* which) const {
  if ((flags_ & PKA_EVENT_NO_TIMING) != 0) {
    fail(PKA_ERROR_INVALID_VALUE, "the ", which, " event was created with PKA_EVENT_NO_TIMING");
  }
  device_->throwIfLost();
  std::shared_ptr<Fence> fence = latest().fence;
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
  std::shared_ptr<Fence>& fence = record_.fence;
  if (!fence) {
    if (!device_->has(PKA_FEATURE_REUSABLE_EVENTS)) {
      fail(PKA_ERROR_INVALID_STATE, "on ", device_->selector(), " an event has no native handle until it is recorded");
    }
    fence = std::make_shared<Fence>(*device_, flags_);
  }
  // A backlog may hold the record, or a wait that a later record of the same native event must not change.
  if (fence->held() || fence.use_count() > 1) timelines::flushBacklogs(device_->backend());
  void* nativeEvent = fence->exportNative();
  shared_ = true;
  return nativeEvent;
}

}  // namespace pka
