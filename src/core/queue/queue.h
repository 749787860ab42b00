// A queue as the user sees it. Work is added to it through a Submission.
#pragma once

#include <memory>
#include <mutex>

#include "core/base/worker.h"
#include "core/queue/back_pressure.h"
#include "core/queue/capture.h"
#include "core/queue/launch_blocking.h"
#include "core/queue/timeline.h"
#include "core/queue/trace/trace.h"

namespace pka {

class Queue final : public Object {
 public:
  static constexpr Kind kKind = Kind::Queue;
  using FastPathValue = CountingLock;

  Queue(Device& device, std::uint32_t flags);
  Queue(Device& device, void* nativeQueue, std::uint32_t flags);
  ~Queue() override;

  [[nodiscard]] Device& device() const override { return device_; }
  [[nodiscard]] const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
  // Empty for two kinds of queue, so that a launch on them takes a reference. A blocking queue is still used after it
  // is unlocked, and Destroy must release an imported queue at once.
  [[nodiscard]] FastPathEntry<CountingLock> fastPathEntry() const {
    if (blocking_ || timeline_->imported()) return {};
    return {&device_, &timeline_->submissions()};
  }

  void* exportNative();
  bool query();
  void synchronize();

  void beginCapture(std::uint32_t flags);
  Capture::Result endCapture();
  // The handle of the queue that began the capture that this queue is a part of, or 0.
  [[nodiscard]] Handle captureOrigin() const { return captureOrigin_.load(std::memory_order_relaxed); }
  // Throws PKA_ERROR_INVALID_STATE if pka is capturing the queue. `action` completes "... cannot be captured".
  void refuseCapture(const char* action) const;

 private:
  friend class Capture;
  friend class Submission;
  void onClose() noexcept override;
  void refuseAnyCapture(const char* action) const;
  [[noreturn]] static void refuseOthersCapture(const char* action);
  // Does the extra work for a timeline that is not plain. Needs the submission lock. Returns whether another library is
  // capturing the queue.
  bool beginUnusualSubmission();
  // Like `synchronize`, but makes no checks first. If one failed, a blocking call would return with its copy running.
  void awaitWork();

  Device& device_;
  const bool blocking_;
  const bool blockAfterLaunch_ = launchesBlock();
  const bool traced_ = trace::enabled();
  const std::uint32_t priorityFlags_ = 0;
  // It is set under the submission lock, but the end of a capture clears it without.
  std::atomic<Handle> captureOrigin_{0};
  // The submission lock guards the next four members.
  std::unique_ptr<Capture::Branch> branch_;  // it may outlast the capture, and means nothing then
  std::vector<std::unique_ptr<Queue>> helpers_;
  Worker worker_;
  BackPressure backPressure_;
  // This is last, so that no other member's constructor can throw after the timeline has been registered.
  std::shared_ptr<Timeline> timeline_;
};

}  // namespace pka
