// Two kinds of points in a queue: events, and gates. A gate holds back the queue while a host function runs.
#pragma once

#include <chrono>

#include "plugins/level_zero/queue.h"

namespace pka::level_zero {

// Once the event has finished, both print what the kernels before it passed to printf.
bool hasFinished(Device& device, ze_event_handle_t event);
void waitUntilFinished(Device& device, ze_event_handle_t event);

// An event is either recorded once by pka, or borrowed from another library.
class Event {
 public:
  Event(Device& device, std::uint32_t flags) : device_(device), timed_((flags & PKA_EVENT_NO_TIMING) == 0) {}
  Event(Device& device, void* nativeEvent);

  [[nodiscard]] ze_event_handle_t handle() const { return handle_; }
  [[nodiscard]] const SignalRef& signal() const { return signal_; }  // empty for another library's event
  [[nodiscard]] void* exportNative() const { return handle_; }

  void record(Queue& queue);
  [[nodiscard]] bool finished() const { return hasFinished(device_, handle_); }
  void synchronize() const { waitUntilFinished(device_, handle_); }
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
  void synchronize() const { waitUntilFinished(device_, reached_->event()); }

 private:
  struct Opener {
    SignalPool& pool;
    SignalRef signal = pool.acquire();
    ~Opener() { pool.signalAndDrop(signal); }
  };

  Device& device_;
  Opener opener_;  // declared before `reached_`, so that it is destroyed after it
  SignalRef reached_;
};

}  // namespace pka::level_zero
