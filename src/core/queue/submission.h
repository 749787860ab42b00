// A Submission is exclusive access to a queue, for adding work to it. Each launch, copy, fill and event record that the
// user asks for goes through one.
//
// It holds the queue's lock, and so a ticket (see timeline.h), from construction until `finish` or destruction. An
// object that is destroyed meanwhile is not freed until that ticket is reached, so the work needs no references to the
// buffers and kernels that it uses. The constructor throws if the device is lost. If later code throws, the destructor
// unlocks the queue, and whatever has been enqueued still runs.
#pragma once

#include "core/queue/command_target.h"
#include "core/queue/queue.h"
#include "core/queue/ranges.h"

namespace pka {

class Submission {
 public:
  explicit Submission(Queue& queue) : Submission({&queue, std::unique_lock(queue.timeline_->submissions())}) {}
  [[gnu::always_inline]] explicit Submission(Locked<Queue> locked)
      : queue_(*locked.object), timeline_(*queue_.timeline_), lock_(std::move(locked.lock)) {
    queue_.device_.throwIfLost();
    if (!timeline_.plain()) [[unlikely]] {
      capturedByOthers_ = queue_.beginUnusualSubmission();
    }
  }
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  [[gnu::always_inline]] ~Submission() { unlock(); }

  [[nodiscard]] Device& device() const { return queue_.device_; }
  [[nodiscard]] Timeline& timeline() const { return timeline_; }
  [[nodiscard]] const std::shared_ptr<Timeline>& sharedTimeline() const { return queue_.timeline_; }
  // Only for a queue that is not holding its work back. `enqueue` works on any.
  [[nodiscard]] CommandTarget target() const { return {queue_.device_, timeline_.native()}; }
  [[nodiscard]] Worker& worker() const { return queue_.worker_; }
  [[nodiscard]] const std::shared_ptr<DeferredError>& deferredError() const { return timeline_.deferredError(); }

  // While pka captures the queue, commands go to `capture`, and not to the target.
  [[nodiscard]] bool capturing() const { return queue_.captureOrigin() != 0; }
  [[nodiscard]] Capture::Branch& branch() const { return *queue_.branch_; }
  void capture(CommandList commands) const { branch().capture->add(branch(), std::move(commands)); }
  [[nodiscard]] bool capturedByOthers() const { return capturedByOthers_; }
  // Throws PKA_ERROR_INVALID_STATE if pka or another library is capturing the queue. `action` names what was refused.
  void refuseAnyCapture(const char* action) const;
  // Whether PKA_TRACE or PKA_LAUNCH_BLOCKING is set. Both need launches to be enqueued one by one.
  [[nodiscard]] bool watchesLaunches() const { return queue_.traced_ || queue_.blockAfterLaunch_; }

  // One of the hidden queues on which this queue runs the branches of graphs. Its lock is taken after this queue's.
  [[nodiscard]] Queue& helper(std::size_t index) const;

  // Call between the commands of a submission that has many.
  void applyBackPressure() const {
    if (timeline_.needsBackPressure() && !capturedByOthers_) queue_.backPressure_.waitForRoom(timeline_);
  }
  // Call after waiting for all enqueued work, if this submission will enqueue nothing more. Does nothing on a traced
  // queue, where the trace has yet to record its end event.
  void markAllFinished() const {
    if (!queue_.traced_) timeline_.markAllFinished();
  }

  // Calls `body`, between two timed events if PKA_TRACE is set.
  template <typename Body>
  void traced(const trace::Activity& activity, const Body& body) {
    if (!queue_.traced_ || capturedByOthers_) [[likely]] {
      return body();
    }
    trace::Span span(timeline_, activity);
    body();
    span.end();
  }

  // Calls `call` with the queue as its target: now, or when the queue's backlog gets there. So `call` must own its
  // data.
  template <typename Call>
  void enqueue(Call call) {
    if (timeline_.holding()) [[unlikely]] {
      timeline_.backlog()->add(std::move(call));
    } else {
      CommandTarget now = target();
      call(now);
    }
  }

  // Enqueues a checked launch, and reports it to any profiler. `name` must last as long as the process, and `label` may
  // be null. `sharedBytes` is for the trace, since launch.sharedBytes may have been moved into a parameter. It and
  // `kernel` are passed by reference so that only the slow path loads them.
  [[gnu::always_inline]] void launch(const pkaPluginLaunch_t& launch, const char* name, const char* label,
                                     const std::uint32_t& sharedBytes, const KernelLayout& kernel) {
    timeline_.rememberLaunch(name);
    if (reasonsToWatchLaunches.load(std::memory_order_relaxed) != 0 || timeline_.delaysLaunches()) [[unlikely]] {
      return launchSlowly(launch, label != nullptr ? label : name, sharedBytes, kernel);
    }
    CommandTarget{queue_.device_, timeline_.nativeWithoutFlush()}.launch(launch);
  }

  // Unlocks, and waits for the work if asked to or if the queue is blocking.
  [[gnu::always_inline]] void finish(bool wait = false) {
    const bool waits = willWait(wait);
    unlock();
    if (waits) queue_.awaitWork();
  }

  // Like `finish(true)`, for a caller that has seen the queue's work finish.
  void finishAfterOwnWait() {
    finish(queue_.traced_);
    deferredError()->rethrowOnce();
  }

  // Calls `body`, which may make several driver calls, and then `finish`. A blocking call waits even if `body`
  // fails half-way, since its caller may then free memory that the enqueued part uses.
  template <typename Body>
  void enqueueAndFinish(bool wait, const Body& body) {
    enqueueOrWait(wait, body);
    finish(wait);
  }
  // Like `enqueueAndFinish`, but waits only after a failure. The caller calls `finish` itself.
  template <typename Body>
  void enqueueOrWait(bool wait, const Body& body) {
    try {
      body();
    } catch (const std::exception&) {
      if (willWait(wait)) timeline_.synchronizeAfterFailure();
      throw;
    }
  }

 private:
  [[nodiscard]] bool willWait(bool asked) const {
    return (asked || queue_.blocking_) && !capturing() && !capturedByOthers_;
  }
  void launchSlowly(const pkaPluginLaunch_t& launch, const char* label, std::uint32_t sharedBytes,
                    const KernelLayout& kernel);
  [[gnu::always_inline]] void unlock() noexcept {
    if (!lock_) return;
    if (timeline_.imported()) [[unlikely]] {
      timeline_.endForeignSubmission();
    }
    lock_.unlock();
  }

  Queue& queue_;
  Timeline& timeline_;
  std::unique_lock<CountingLock> lock_;
  bool capturedByOthers_ = false;
};

}  // namespace pka
