// Two kinds of points in a queue: events, and gates. A gate holds back the queue while a host function runs.
#pragma once

#include <chrono>

#include "plugins/level_zero/queue.h"

namespace pka::level_zero {

inline bool hasFinished(ze_event_handle_t event) {
  return isReady(api.zeEventQueryStatus(event), "zeEventQueryStatus");
}
inline void waitUntilFinished(ze_event_handle_t event) {
  requireLiveDriver();  // during exit a gate can no longer open, and the wait would never end
  PKA_ZE(zeEventHostSynchronize, event, UINT64_MAX);
}

// An event is either recorded once by pka, or borrowed from another library.
class Event {
 public:
  Event(Device& device, std::uint32_t flags) : device_(device), timed_((flags & PKA_EVENT_NO_TIMING) == 0) {}
  Event(Device& device, void* nativeEvent);

  [[nodiscard]] ze_event_handle_t handle() const { return handle_; }
  [[nodiscard]] const SignalRef& signal() const { return signal_; }  // empty for another library's event
  [[nodiscard]] void* exportNative() const { return handle_; }

  void record(Queue& queue);
  [[nodiscard]] bool finished() const { return hasFinished(handle_); }
  void synchronize() const { waitUntilFinished(handle_); }
  [[nodiscard]] double nanosecondsSince(const Event& start) const;

 private:
  Device& device_;
  bool timed_ = false;
  ze_event_handle_t handle_ = nullptr;
  SignalRef signal_;
  std::chrono::steady_clock::time_point recordedAt_;
};

// Holds back a queue's later work until it is destroyed.
class Gate {
 public:
  explicit Gate(Queue& queue);
  void synchronize() const { waitUntilFinished(reached_->event()); }

 private:
  struct Opener {
    SignalPool& pool;
    SignalRef signal = pool.acquire();
    ~Opener() { pool.signalAndDrop(signal); }
  };

  Opener opener_;  // declared first, so that it is destroyed last
  SignalRef reached_;
};

}  // namespace pka::level_zero
