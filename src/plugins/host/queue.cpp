#include "plugins/host/queue.h"

#include <algorithm>

#include "plugins/host/spin.h"
#include "support/thread.h"

namespace pka::host {
namespace {
constexpr std::uint64_t kLongestBacklog = 4096;
constexpr std::chrono::milliseconds kLongestWait{100};
}  // namespace

Queue::~Queue() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  workArrived_.notify_one();
  thread_.join();
}

// A caller that gets too far ahead of the queue waits, as it would on a GPU, so that memory use stays bounded. But a
// queue that makes no progress may be waiting for that very caller, so then the backlog is allowed to grow. No single
// call waits long, so that an interpreter gets to handle Ctrl-C.
void Queue::prepareToEnqueue(std::unique_lock<std::mutex>& lock) {
  if (!thread_.joinable()) thread_ = startThread("pka-queue", [this] { serve(); });
  if (submitted_ - completed_ < kLongestBacklog || completed_ == stalledAt_) return;
  const std::uint64_t before = completed_;
  progressed_.wait_for(lock, kLongestWait, [this] { return hasCompleted(submitted_ - kLongestBacklog / 2); });
  if (completed_ == before) stalledAt_ = before;
}

bool Queue::hasCompleted(std::uint64_t count) {
  if (completed_ < count) notifyAt_ = std::min(notifyAt_, count);
  return completed_ >= count;
}

bool Queue::isIdle() {
  const std::lock_guard lock(mutex_);
  return completed_ == submitted_;
}

void Queue::synchronize() {
  const std::uint64_t count = submitted_;
  if (spinUntil([&] { return completed_ >= count; })) return;
  std::unique_lock lock(mutex_);
  progressed_.wait(lock, [&] { return hasCompleted(count); });
}

void Queue::serve() {
  Batch running;
  std::unique_lock lock(mutex_);
  for (;;) {
    if (incoming_.size() == 0) {
      lock.unlock();
      if (!spinUntil([&] { return submitted_ != completed_ && lock.try_lock(); })) lock.lock();
    }
    workArrived_.wait(lock, [this] { return closing_ || incoming_.size() != 0; });
    if (incoming_.size() == 0) return;
    std::swap(running, incoming_);
    for (std::size_t i = 0; i < running.size(); ++i) {
      // An event is recorded under the lock, so that a thread that sees it complete also finds the command counted as
      // done.
      const bool isInstant = running.isRecord(i);
      if (!isInstant) lock.unlock();
      running.run(i, device_);
      if (!isInstant) lock.lock();
      if (++completed_ >= notifyAt_) {
        notifyAt_ = UINT64_MAX;
        progressed_.notify_all();
      }
    }
    running.clear();
  }
}

}  // namespace pka::host
