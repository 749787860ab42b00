// An event is a point in a queue. It is recorded once, and is shared by its handle and the commands that refer to it.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "plugins/host/spin.h"

namespace pka::host {

class Event {
 public:
  using Clock = std::chrono::steady_clock;

  void complete() {
    const std::lock_guard lock(mutex_);
    time_ = Clock::now();
    isComplete_ = true;
    completed_.notify_all();
  }

  [[nodiscard]] bool isComplete() const { return isComplete_; }

  // Waits for the event, and returns the time at which it completed.
  Clock::time_point wait() {
    if (!spinUntil([this] { return isComplete(); })) {
      std::unique_lock lock(mutex_);
      completed_.wait(lock, [this] { return isComplete(); });
    }
    return time_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable completed_;
  Clock::time_point time_;
  std::atomic<bool> isComplete_ = false;
};

}  // namespace pka::host
