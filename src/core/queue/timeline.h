// A plugin's queue, and how far it has got. It outlives its handle for as long as it has work.
//
// Every submission takes a ticket. "The work so far" is therefore a number, which costs nothing to note; an event is
// recorded only when somebody needs to learn whether that number has been reached.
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

class Timeline {
 public:
  Timeline(Device& device, std::int32_t priority);
  // Borrows a vendor's queue.
  Timeline(Device& device, void* nativeQueue);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline() { releaseNative(); }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] pkaPluginQueue_t native() const { return native_; }
  [[nodiscard]] bool imported() const { return imported_; }
  [[nodiscard]] bool perThread() const { return perThread_; }
  // Names the queue in a trace. Imports of one native queue share it.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  // Imported or exported, so that it may carry work that pka cannot count.
  [[nodiscard]] bool foreign() const { return is(kForeign); }
  [[nodiscard]] bool mayGetOthersWork() const { return foreign() && !closed(); }
  void* exportNative();
  // Passed over by snapshots; see timeline_registry.h.
  [[nodiscard]] bool parked() const { return is(kParked); }
  void setParked(bool parked) { parked ? traits_ |= kParked : traits_ &= static_cast<std::uint8_t>(~kParked); }
  [[nodiscard]] bool needsBackPressure() const { return is(kNeedsBackPressure); }
  // Whether it is none of those three, so that a submission has nothing to do but take the lock.
  [[nodiscard]] bool plain() const { return traits_.load(std::memory_order_relaxed) == 0; }

  // Held around every call that enqueues.
  [[nodiscard]] CountingLock& submissions() const { return *submissions_; }
  // With the lock, on a foreign queue, before and after enqueuing. Returns whether another library is capturing it.
  bool beginForeignSubmission();
  void endForeignSubmission() noexcept;
  // With the lock. `name` lasts as long as the process.
  void noteLaunch(const char* name) {
    RecentLaunch& entry = recentLaunches_[launchCount_++ % recentLaunches_.size()];
    entry.name.store(name, std::memory_order_relaxed);
    entry.ticket.store(submissions_->issued(), std::memory_order_relaxed);
  }
  // With the lock, after waiting for them.
  void forgetLaunches();
  void listUnfinishedLaunches(std::vector<std::string>& names) const;
  [[nodiscard]] bool capturedByOthers() const;
  // With the lock. Records an event now, so that polling can vouch for the earlier submissions without the lock.
  void mark() { addMarker(submissions_->issued() - 1); }
  // With the lock, after waiting for everything that was enqueued. The holder must enqueue nothing more.
  void noteCaughtUp() {
    if (!perThread_) advanceTo(submissions_->issued());
  }

  // The ticket that stands for all work so far.
  [[nodiscard]] std::uint64_t latestTicket() const;
  // Asks no driver.
  [[nodiscard]] bool reached(std::uint64_t ticket) const {
    return completed_.load(std::memory_order_acquire) >= ticket;
  }
  // Never blocks. On a lost device work counts as finished once it has stopped, which on a CPU may take long.
  bool poll(std::uint64_t ticket) noexcept;
  // False if another library's capture is in the way.
  bool wait(std::uint64_t ticket);
  [[nodiscard]] bool hasUnfinishedOwnWork() const { return !reached(lastUncaptured_); }

  bool query();
  // Throws if the device is lost, but only when the work has stopped.
  void synchronize();

  // Kept by each host call until it has returned. A lost driver calls its queue finished before that.
  using HostCallToken = std::shared_ptr<void>;
  HostCallToken noteHostCall();

  // Takes no more work. An imported queue is not touched after this.
  void close() noexcept;
  [[nodiscard]] bool closed() const { return closed_.load(); }
  void releaseNative() noexcept;

 private:
  enum Trait : std::uint8_t { kForeign = 1, kParked = 2, kNeedsBackPressure = 4 };
  struct Marker {
    std::uint64_t ticket;
    std::shared_ptr<Fence> fence;
  };
  struct RecentLaunch {
    std::atomic<const char*> name{nullptr};
    std::atomic<std::uint64_t> ticket{0};
  };

  [[nodiscard]] bool is(Trait trait) const { return (traits_.load(std::memory_order_relaxed) & trait) != 0; }
  static std::uint8_t traitsOfQueuesOn(const Device& device);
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
  // CUDA's and HIP's per-thread stream is another stream on each thread, so only the submitter can mark it.
  const bool perThread_ = false;
  const std::uint64_t identity_;
  std::uint32_t launchCount_ = 0;
  std::array<RecentLaunch, 16> recentLaunches_;
  std::atomic<std::uint64_t> completed_{submissions_->returned()};
  std::atomic<std::uint64_t> lastUncaptured_{0};
  std::shared_ptr<std::atomic<std::uint32_t>> hostCalls_ = std::make_shared<std::atomic<std::uint32_t>>(0);
  std::mutex markerMutex_;
  std::deque<Marker> markers_;
};

// The work submitted up to some moment, on any number of queues.
class PendingWork {
 public:
  // Adds all of the queue's work so far.
  void add(const std::shared_ptr<Timeline>& timeline);
  // The same in constant time, for a queue that is not among these yet.
  void append(const std::shared_ptr<Timeline>& timeline);
  void replaceWith(const std::shared_ptr<Timeline>& timeline);
  void clear() { points_.clear(); }

  // Whether the work is known to have finished, or to precede whatever is submitted to `queue` next. Asks no driver.
  [[nodiscard]] bool precedes(const Timeline* queue) const;
  // Never blocks. Returns whether all of it has finished.
  bool poll() noexcept;
  // False if another library's capture is in the way.
  bool wait() const;

 private:
  struct Point {
    std::shared_ptr<Timeline> timeline;
    std::uint64_t ticket;
  };
  std::vector<Point> points_;
};

}  // namespace pka
