// An event is a point in a queue. It is recorded once, and is shared by its handle and the commands that refer to it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace pka::host {

class Event {
 public:
  using Clock = std::chrono::steady_clock;

  void complete() {
    const std::lock_guard lock(mutex_);
    time_ = Clock::now();
    completed_.notify_all();
  }

  [[nodiscard]] bool isComplete() {
    const std::lock_guard lock(mutex_);
    return time_.has_value();
  }

  // Waits for the event, and returns the time at which it completed.
  Clock::time_point wait() {
    std::unique_lock lock(mutex_);
    completed_.wait(lock, [this] { return time_.has_value(); });
    return *time_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable completed_;
  std::optional<Clock::time_point> time_;
};

}  // namespace pka::host
