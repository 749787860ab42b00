// A Timeline owns a plugin's queue, and tracks how much of the queue's work has finished.
//
// Every submission takes the queue's lock, and the lock numbers its holders. That number is the submission's "ticket".
// A queue runs its work in order, so one ticket stands for all work up to that submission, and saving it needs no
// driver call. A ticket is "reached" when that work is known to have finished. Only when somebody needs to know does
// the timeline ask the driver, or record an event (a "marker") behind the work.
//
// Timelines are held by shared_ptr, and outlive their queue's handle for as long as they have work. If the device is
// lost, a ticket is reached once the work has stopped, so that memory is never freed under running code.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/stable_lock.h"
#include "core/queue/fence.h"

namespace pka {

class Batcher;

class Timeline {
 public:
  Timeline(Device& device, std::int32_t priority);
  // Borrows a vendor's queue.
  Timeline(Device& device, void* nativeQueue);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() { releaseNative(); }

  [[nodiscard]] Device& device() const { return *device_; }
  // The plugin's queue, which has been given any batched launches, so that other work can follow them.
  [[nodiscard]] pkaPluginQueue_t native() const {
    flushBatch();
    return native_;
  }
  // The same, for a queue that does not delay launches.
  [[nodiscard]] pkaPluginQueue_t nativeWithoutFlush() const { return native_; }
  [[nodiscard]] bool imported() const { return imported_; }
  [[nodiscard]] bool perThread() const { return perThread_; }
  // Names the queue in a trace. Imports of one native queue share it.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  // Whether the queue was imported or exported. Other libraries can then enqueue work on it, which takes no ticket.
  [[nodiscard]] bool foreign() const { return is(kForeign); }
  [[nodiscard]] bool mayGetExternalWork() const { return foreign() && !closed(); }
  // Unless the queue is foreign already, this needs the lock and an empty backlog.
  void* exportNative();
  // Whether snapshots skip this queue because it is idle. See timeline_registry.h.
  [[nodiscard]] bool parked() const { return is(kParked); }
  void setParked(bool parked) { parked ? traits_ |= kParked : traits_ &= static_cast<std::uint8_t>(~kParked); }
  [[nodiscard]] bool needsBackPressure() const { return is(kNeedsBackPressure) || holding(); }
  // Whether the queue is not foreign, parked or batched, and needs no back pressure. A submission then only takes the
  // lock.
  [[nodiscard]] bool plain() const { return traits_.load(std::memory_order_relaxed) == 0; }

  // The submission lock, which is held around every call that enqueues. "Needs the lock" below refers to it.
  [[nodiscard]] CountingLock& submissions() const { return *submissions_; }
  // Call these before and after enqueuing on a foreign queue. Both need the lock. The first returns whether another
  // library is capturing the queue.
  bool beginForeignSubmission();
  void endForeignSubmission() noexcept;

  [[nodiscard]] const std::shared_ptr<Backlog>& backlog() const { return backlog_; }
  [[nodiscard]] const std::shared_ptr<DeferredError>& deferredError() const { return deferredError_; }
  // Whether host work becomes a barrier in the backlog. If not, the driver makes the queue wait for it.
  [[nodiscard]] bool mayHold() const;
  // Whether new work must go to the backlog, and not to the native queue. These four need the lock.
  [[nodiscard]] bool holding() const { return is(kHolding); }
  void addBarrier(std::shared_ptr<Backlog::Barrier> barrier);
  void stopHoldingUnlessBarred();
  // Returns a new fence behind all work so far.
  std::shared_ptr<Fence> record(std::uint32_t flags = PKA_EVENT_NO_TIMING);

  // Call before the queue is first used. The device must have native graphs. Exporting the queue ends batching, since
  // other libraries' work would overtake the held launches.
  void startBatching();
  // Where launches go, unless the queue is holding all work back. Null if it is not batched. Needs the lock.
  [[nodiscard]] Batcher* batcher() const { return is(kBatched) ? batcher_.get() : nullptr; }
  // Whether a launch may have to go to the backlog or the batcher. Needs the lock.
  [[nodiscard]] bool delaysLaunches() const { return is(kHolding | kBatched); }

  // Remembers a kernel's name for the message of a lost device. Needs the lock. `name` must never be freed.
  void rememberLaunch(const char* name) {
    RecentLaunch& entry = recentLaunches_[launchCount_++ % recentLaunches_.size()];
    entry.name.store(name, std::memory_order_relaxed);
    entry.ticket.store(submissions_->issued(), std::memory_order_relaxed);
  }
  // Call after waiting for the remembered launches. Needs the lock.
  void forgetLaunches();
  void listUnfinishedLaunches(std::vector<std::string>& names) const;
  [[nodiscard]] bool capturedByOthers() const;
  // Records a marker behind the earlier submissions, so that `poll` can see them finish even while the lock is held.
  // Needs the lock.
  void mark() { addMarker(submissions_->issued() - 1); }
  // Marks every ticket as reached, including the caller's own. Needs the lock. The caller must have waited for all
  // enqueued work, and must enqueue nothing more before it unlocks.
  void markAllFinished() {
    if (!perThread_) advanceTo(submissions_->issued());
  }

  // Like `markAllFinished`, for a caller whose own kernel has delivered its result but may not have ended yet. A query
  // counts that kernel as finished, but its ticket is not reached. Throws if earlier work has lost the device.
  void markEnding();
  // Whether the latest launch is not known to have finished. Needs the lock.
  [[nodiscard]] bool hasUnfinishedLaunch() const {
    return !reached(
        recentLaunches_[(launchCount_ - 1) % recentLaunches_.size()].ticket.load(std::memory_order_relaxed));
  }

  // The ticket that stands for all work so far.
  [[nodiscard]] std::uint64_t latestTicket() const;
  // Whether the ticket's work is already known to have finished. Does not call the driver.
  [[nodiscard]] bool reached(std::uint64_t ticket) const {
    return completed_.load(std::memory_order_acquire) >= ticket;
  }
  // Like `reached`, but asks the driver if need be. Never blocks. On a lost device, work counts as finished once it has
  // stopped, which on a CPU may take long.
  bool poll(std::uint64_t ticket) noexcept;
  // Blocks until the ticket is reached. Returns false instead if another library is capturing the queue.
  bool wait(std::uint64_t ticket);
  [[nodiscard]] bool hasUnfinishedOwnWork() const { return !reached(lastUncaptured_); }

  bool query();
  // Throws if the device is lost, but only when the work has stopped.
  void synchronize();
  // Waits for all work so far and ignores errors, for a caller that is about to report one.
  void synchronizeAfterFailure() noexcept;

  // Each host call holds a token until it has returned. The timeline counts the tokens, because the driver of a lost
  // device reports its queue as finished while host calls may still be running.
  using HostCallToken = std::shared_ptr<void>;
  HostCallToken trackHostCall();

  // Ends all submissions to the queue. An imported native queue is not used after this.
  void close() noexcept;
  [[nodiscard]] bool closed() const { return closed_.load(); }
  void releaseNative() noexcept;

 private:
  enum Trait : std::uint8_t { kForeign = 1, kParked = 2, kNeedsBackPressure = 4, kHolding = 8, kBatched = 16 };
  struct Marker {
    std::uint64_t ticket;
    std::shared_ptr<Fence> fence;
  };
  struct RecentLaunch {
    std::atomic<const char*> name{nullptr};
    std::atomic<std::uint64_t> ticket{0};
  };

  [[nodiscard]] bool is(unsigned traits) const { return (traits_.load(std::memory_order_relaxed) & traits) != 0; }
  static std::uint8_t traitsOfQueuesOn(const Device& device);
  void flushBatch() const noexcept;
  [[nodiscard]] bool driverHasAllWork() const noexcept;
  void advanceTo(std::uint64_t ticket);
  bool addMarker(std::uint64_t ticket);
  bool hasMarkerFor(std::uint64_t ticket);
  void dropFinishedMarkers();
  void waitForMarkers(std::uint64_t ticket);
  [[nodiscard]] bool driverIsBusy() const noexcept;
  void advanceIfStopped() noexcept;

  StableLock submissions_;
  pkaPluginQueue_t native_ = nullptr;
  Ref<Device> device_;
  std::atomic<std::uint8_t> traits_;
  std::atomic<bool> closed_{false};
  const bool imported_ = false;
  // CUDA's and HIP's per-thread stream is a different stream on each thread, so only the submitting thread can record a
  // marker on it.
  const bool perThread_ = false;
  const std::uint64_t identity_;
  std::uint32_t launchCount_ = 0;
  std::array<RecentLaunch, 16> recentLaunches_;
  std::atomic<std::uint64_t> completed_{submissions_->returned()};
  std::atomic<std::uint64_t> lastUncaptured_{0};
  std::atomic<std::uint64_t> endingTicket_{UINT64_MAX};
  std::shared_ptr<std::atomic<std::uint32_t>> hostCalls_ = std::make_shared<std::atomic<std::uint32_t>>(0);
  const std::shared_ptr<DeferredError> deferredError_ = std::make_shared<DeferredError>();
  const std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>(*device_, native_, deferredError_);
  std::shared_ptr<Batcher> batcher_;
  std::mutex markerMutex_;
  std::deque<Marker> markers_;
};

// The work submitted up to some moment, on any number of queues. It holds one ticket for each queue.
class PendingWork {
 public:
  // Adds all of the queue's work so far.
  void add(const std::shared_ptr<Timeline>& timeline);
  // Like `add`, but in constant time. The queue must not have been added yet.
  void append(const std::shared_ptr<Timeline>& timeline);
  void replaceWith(const std::shared_ptr<Timeline>& timeline);
  void clear() { points_.clear(); }

  // Whether all of the work is known to have finished, or is on `queue` and so runs before whatever is submitted there
  // next. `queue` may be null. Does not call the driver.
  [[nodiscard]] bool precedes(const Timeline* queue) const;
  // Never blocks. Returns whether all of it has finished.
  bool poll() noexcept;
  // Blocks until all of it has finished. Returns false instead if another library is capturing one of the queues.
  bool wait() const;

 private:
  struct Point {
    std::shared_ptr<Timeline> timeline;
    std::uint64_t ticket;
  };
  std::vector<Point> points_;
};

}  // namespace pka
