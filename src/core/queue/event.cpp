#include "core/queue/event.h"

#include "core/base/sized_struct.h"
#include "core/queue/host_function.h"
#include "core/queue/timeline_registry.h"

namespace pka {
namespace {

[[noreturn]] void refuseCapturedRecord() {
  fail(PKA_ERROR_INVALID_STATE, "the event's latest record was captured, so it only orders the work of that capture; ",
       "record it again on a queue that is not being captured");
}

}  // namespace

void QueuePoint::makeWait(Submission& submission, bool othersOwnIt) const {
  Device& waiter = submission.device();
  Timeline& timeline = submission.timeline();
  const bool driverKnowsIt = &waiter == &fence->device() || waiter.isSiblingOf(fence->device());
  bool staysOnHost = driverKnowsIt && (timeline.holding() || fence->held());
  if (staysOnHost && (!timeline.mayHold() || othersOwnIt)) {
    timelines::flushBacklogs(waiter.backend());
    staysOnHost = false;
  }
  if (staysOnHost) {
    if (fence->held()) holdUntilRecorded(submission, fence);
    submission.enqueue([point = *this, errors = submission.deferredError()](CommandTarget& target) {
      if (!point.fence->tryEnqueueWait(target)) point.fence->wait();
      point.passErrorsTo(*errors);
    });
  } else if (CommandTarget target = submission.target();
             (driverKnowsIt && fence->tryEnqueueWait(target)) || fence->done()) {
    passErrorsTo(*submission.deferredError());
  } else {
    enqueueHostWait(submission, [point = *this, errors = submission.deferredError()] {
      point.fence->wait();
      point.passErrorsTo(*errors);
    });
  }
}

void QueuePoint::passErrorsTo(DeferredError& waiter) const {
  if (errors) waiter.inheritFrom(*errors);
}

Event::Event(Device& device, std::uint32_t flags) : device_(device), flags_(flags) {
  checkFlags(flags, PKA_EVENT_NO_TIMING, "event");
  device.native();
}

Event::Event(Device& device, void* nativeEvent) : device_(device), imported_(true), shared_(true) {
  device.requireInterop();
  if (nativeEvent == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the native event is null");
  record_.fence = std::make_shared<Fence>(device, nativeEvent);
}

QueuePoint Event::latest() const {
  const std::lock_guard lock(mutex_);
  if (captured_) refuseCapturedRecord();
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
  if (submission.capturing()) return recordInCapture(submission);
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
    captured_.reset();
  }
  submission.finish();
}

void Event::recordInCapture(const Submission& submission) {
  const Capture::Branch& branch = submission.branch();
  branch.capture->requireBranches("recording an event");
  auto point = std::make_shared<const Capture::Point>(branch);
  const std::lock_guard lock(mutex_);
  if (shared_) {
    fail(PKA_ERROR_INVALID_STATE,
         "another library can see this event, so it cannot be captured; use an event that was ",
         "neither imported nor given to pkaEventGetNative");
  }
  captured_ = std::move(point);
}

void Event::makeWait(Queue& queue) const {
  device_->throwIfLost();
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Capture::Point> captured = captured_;
  const QueuePoint record = captured ? QueuePoint() : record_;
  lock.unlock();
  Submission submission(queue);
  if (submission.capturing()) submission.branch().capture->requireBranches("waiting for an event");
  if (captured) return waitInCapture(*captured, queue, submission);
  if (!record.fence) return;
  if (submission.capturing()) {
    fail(PKA_ERROR_INVALID_STATE, "the queue is being captured, but the event was recorded outside the capture; make ",
         "the queue wait for it before the capture begins, or before each submit of the graph");
  }
  record.makeWait(submission, othersOwnTheRecord());
  submission.finish();
}

void Event::waitInCapture(const Capture::Point& point, Queue& queue, const Submission& submission) const {
  if (point.capture->hasEnded()) refuseCapturedRecord();
  if (&queue.device() != device_.get()) refuseOtherDevice("the captured event", *device_, queue.device());
  if (!submission.capturing()) return point.capture->admit(queue, point.frontier);
  Capture::Branch& branch = submission.branch();
  if (branch.capture != point.capture) {
    fail(PKA_ERROR_INVALID_STATE, "the queue and the event belong to two different captures, which cannot be merged; ",
         "end one, and submit its graph inside the other");
  }
  branch.frontier = branch.frontier.joinedWith(point.frontier);
}

bool Event::query() const {
  device_->throwIfLost();
  const QueuePoint record = latest();
  if (record.fence && !record.fence->done()) return false;
  trace::collect();
  if (record.errors) record.errors->rethrowOnce();
  return true;
}

void Event::synchronize() const {
  const QueuePoint record = latest();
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
  if (captured_) refuseCapturedRecord();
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
