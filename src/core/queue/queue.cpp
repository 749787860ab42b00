#include "core/queue/queue.h"

#include "core/base/process.h"
#include "core/base/sized_struct.h"
#include "core/queue/submission.h"
#include "core/queue/timeline_registry.h"

namespace pka {
namespace {

constexpr std::uint32_t kPriorities = PKA_QUEUE_HIGH_PRIORITY | PKA_QUEUE_LOW_PRIORITY;

std::int32_t priorityOf(std::uint32_t flags) {
  checkFlags(flags, PKA_QUEUE_BLOCKING | PKA_QUEUE_BATCHED | kPriorities, "queue");
  if ((flags & kPriorities) == kPriorities) {
    fail(PKA_ERROR_INVALID_VALUE, "a queue cannot have both a high and a low priority");
  }
  return (flags & PKA_QUEUE_HIGH_PRIORITY) != 0 ? 1 : (flags & PKA_QUEUE_LOW_PRIORITY) != 0 ? -1 : 0;
}

bool asksForBatching(std::uint32_t flags) {
  const std::optional<std::uint64_t> setting = environment::kBatch.number();
  return setting ? *setting != 0 : (flags & PKA_QUEUE_BATCHED) != 0;
}

}  // namespace

Queue::Queue(Device& device, std::uint32_t flags)
    : device_(device), blocking_((flags & PKA_QUEUE_BLOCKING) != 0), priorityFlags_(flags & kPriorities) {
  const std::int32_t priority = priorityOf(flags);
  // A trace and PKA_LAUNCH_BLOCKING need launches one by one. Without native graphs, holding them would gain nothing.
  const bool batched =
      asksForBatching(flags) && device.has(PKA_FEATURE_GRAPHS) && !blocking_ && !traced_ && !blockAfterLaunch_;
  timeline_ = timelines::create(device, priority, batched);
  watchNextLaunch(traced_ || blockAfterLaunch_);
}

Queue::Queue(Device& device, void* nativeQueue, std::uint32_t flags)
    : device_(device), blocking_((flags & PKA_QUEUE_BLOCKING) != 0) {
  checkFlags(flags, PKA_QUEUE_BLOCKING, "imported queue");
  timeline_ = timelines::import(device, nativeQueue);
  watchNextLaunch(traced_ || blockAfterLaunch_);
}

Queue::~Queue() {
  timelines::abandon(timeline_);
  if (branch_ && captureOrigin() == handle()) branch_->capture->discard();
}

// The application may destroy an imported native queue as soon as pkaQueueDestroy returns. So stop using it now, even
// if a call on another thread still holds a reference to this Queue.
void Queue::onClose() noexcept {
  if (timeline_->imported() && !process::inHostFunction() && !process::exiting()) timeline_->close();
}

void Queue::refuseCapture(const char* action) const {
  if (captureOrigin() != 0) {
    fail(PKA_ERROR_INVALID_STATE, "the queue is being captured, and ", action,
         " cannot be captured; do it before pkaQueueBeginCapture or after pkaQueueEndCapture");
  }
}

void Queue::refuseOthersCapture(const char* action) {
  fail(PKA_ERROR_INVALID_STATE, "another library is capturing this queue, and ", action, " cannot be captured");
}

void Queue::refuseAnyCapture(const char* action) const {
  refuseCapture(action);
  if (timeline_->capturedByOthers()) refuseOthersCapture(action);
}

bool Queue::beginUnusualSubmission() {
  if (timeline_->parked()) timelines::activate(*timeline_);
  timeline_->stopHoldingUnlessBarred();
  if (timeline_->foreign() && timeline_->beginForeignSubmission()) return true;
  if (timeline_->needsBackPressure() && captureOrigin() == 0) backPressure_.waitForRoom(*timeline_);
  return false;
}

void* Queue::exportNative() {
  std::unique_lock lock(timeline_->submissions(), std::defer_lock);
  if (!timeline_->foreign()) {
    lock.lock();
    if (!timeline_->backlog()->empty()) timelines::flushBacklogs(device_.backend());
  }
  void* nativeQueue = timeline_->exportNative();
  timelines::activate(*timeline_);
  return nativeQueue;
}

bool Queue::query() {
  refuseAnyCapture("a query");
  if (!timeline_->query()) return false;
  if (traced_) trace::collect();
  timeline_->deferredError()->rethrowOnce();
  return true;
}

void Queue::synchronize() {
  refuseAnyCapture("waiting for it");
  awaitWork();
}

void Queue::awaitWork() {
  timeline_->synchronize();
  if (traced_) trace::collect();
  timeline_->deferredError()->rethrowOnce();
}

void Queue::beginCapture(std::uint32_t flags) {
  checkFlags(flags, PKA_CAPTURE_BRANCHES | PKA_CAPTURE_LAZY, "capture");
  const Submission submission(*this);
  if (submission.capturing()) fail(PKA_ERROR_INVALID_STATE, "the queue is already being captured");
  std::make_shared<Capture>(handle(), flags)->admit(*this, {});
}

Capture::Result Queue::endCapture() {
  std::unique_lock lock(timeline_->submissions());
  const Handle origin = captureOrigin();
  if (origin == 0) fail(PKA_ERROR_INVALID_STATE, "the queue is not being captured; call pkaQueueBeginCapture first");
  if (origin != handle()) {
    fail(PKA_ERROR_INVALID_STATE, "the queue is a branch of the capture that the queue ", hex(origin),
         " began; end the capture on that queue");
  }
  const std::unique_ptr<Capture::Branch> branch = std::move(branch_);
  captureOrigin_ = 0;
  lock.unlock();
  return branch->capture->end(*branch);
}

}  // namespace pka
