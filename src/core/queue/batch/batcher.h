// A Batcher makes a queue's launches faster, by submitting those that repeat as one native graph.
//
// It divides the launches into sequences. A sequence ends when the queue is used for anything else, when the program
// pauses, or when it is long enough. Launches go straight to the driver until the SequenceCache has seen their sequence
// a few times. From then on, launches are held back for as long as they match the start of a cached sequence. So work
// that does not repeat is never delayed, and a kernel or shape that the driver refuses fails in its own call.
//
// Held launches need no references to what they use, since their tickets are not reached while they wait. They may be
// submitted by any thread, without the queue's lock. That is safe because only the holder of that lock adds launches,
// and it calls `flush` before it uses the native queue in any other way.
#pragma once

#include <chrono>

#include "core/base/counting_lock.h"
#include "core/base/worker.h"
#include "core/queue/batch/sequence_cache.h"
#include "core/queue/deferred_error.h"

namespace pka {

class Batcher : public std::enable_shared_from_this<Batcher> {
 public:
  using Clock = std::chrono::steady_clock;
  // Held launches are submitted after this time, even if the program makes no further call.
  static constexpr std::chrono::microseconds kLongestHold{500};

  Batcher(Device& device, pkaPluginQueue_t queue, std::shared_ptr<DeferredError> errors);

  // Holds the launch back, or submits it after those that are held. Needs the queue's lock.
  void launch(const pkaPluginLaunch_t& launch, const KernelLayout& kernel);
  // Submits the held launches, and ends the sequence. If a launch fails, the queue's next wait reports it.
  void flush() noexcept {
    if (inSequence_.load(std::memory_order_acquire)) flushSequence();
  }
  // Like `flush`, but does not wait for another thread. Returns false if that one has yet to submit some launches.
  bool tryFlush() noexcept;
  // Destroys the graphs. The queue's work must have finished.
  void release() noexcept;

  // These two are for the timer's thread. The first starts overdue launches, and returns when to call it again.
  Clock::time_point startOverdueLaunches(Clock::time_point now) noexcept;
  // Returns true if nothing has been held for a while. The batcher then calls timer::watch before it holds more.
  bool tryStopBeingWatched(Clock::time_point now) noexcept;

 private:
  struct Sequence {
    std::vector<std::uint64_t> hashes;  // of each of its starts: the first launch, the first two, and so on
    std::uint64_t hashWithGrids = 0;
    std::uint64_t smallestKey = UINT64_MAX;
    SequenceCache::Start* cached = nullptr;  // null once it has stopped matching
    Clock::duration timeInProgram{};         // between the launches
    Clock::duration timeInDriver{};
  };

  void flushSequence() noexcept;
  void noteGapBeforeLaunch() noexcept;
  bool endIfPaused(Clock::duration gap) noexcept;
  [[nodiscard]] bool isLongEnoughBefore(std::uint64_t key) const;
  void endBeforeOtherWork() noexcept;
  void endSequence() noexcept;
  void forgetSequence() noexcept;
  bool tryHold(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) noexcept;
  void submitHeld() noexcept;
  [[nodiscard]] Clock::duration timeOneByOne(std::size_t launches) const;
  void launchAtOnce(const pkaPluginLaunch_t& launch);

  CommandTarget target_;
  const std::shared_ptr<DeferredError> errors_;

  CountingLock lock_;  // taken after the queue's lock; guards the rest, though others may read the atomics
  SequenceCache cache_{target_};
  Sequence sequence_;
  std::atomic<bool> inSequence_{false};
  bool followsFullSequence_ = false;
  // Reading the clock takes as long as holding a launch, so the gaps between held launches are not timed.
  Clock::time_point latestLaunch_;
  Clock::duration quickestLaunch_ = kLongestHold;  // in the driver

  LaunchList held_;  // empty, or the whole sequence so far
  std::atomic<bool> holds_{false};
  std::atomic<Clock::time_point> heldSince_;
  bool watched_ = false;

  // Submitting can block behind this queue's earlier work, so the timer's own thread must not do it.
  Worker overdueWorker_;
  std::atomic<bool> overdueJobPosted_{false};
};

}  // namespace pka
