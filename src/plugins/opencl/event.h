// Two kinds of points in a queue: events, and gates. A gate holds back the queue while a host function runs.
#pragma once

#include "plugins/opencl/queue.h"

namespace pka::opencl {

// Both throw `failure` if the event's command failed. After that, OpenCL does not promise that the context works.
bool hasFinished(cl_event event, pkaResult_t failure = PKA_ERROR_DEVICE_LOST);
void waitUntilFinished(cl_event event, pkaResult_t failure = PKA_ERROR_DEVICE_LOST);
// Makes both of them flush the standard output from now on, for a driver that leaves kernels' text in its buffer.
void flushOutputAfterWaits();

// An event is either recorded once by pka, or borrowed from another library.
class Event {
 public:
  Event(Device& /*device*/, std::uint32_t flags) : timed_((flags & PKA_EVENT_NO_TIMING) == 0) {}
  Event(Device& device, void* nativeEvent);

  [[nodiscard]] cl_event handle() const { return event_.get(); }
  [[nodiscard]] void* exportNative() const { return handle(); }

  void record(Queue& queue) { event_ = queue.mark(timed_); }
  [[nodiscard]] bool finished() const { return hasFinished(handle(), failure_); }
  void synchronize() const { waitUntilFinished(handle(), failure_); }
  [[nodiscard]] double nanosecondsSince(const Event& start) const;

 private:
  [[nodiscard]] cl_ulong endTime() const;

  Owned<cl_event> event_;
  bool timed_ = true;
  pkaResult_t failure_ = PKA_ERROR_DEVICE_LOST;
};

// Holds back a queue's later work until it is destroyed.
class Gate {
 public:
  explicit Gate(Queue& queue);
  [[nodiscard]] cl_event reached() const { return reached_.get(); }
  void synchronize() const { waitUntilFinished(reached()); }

 private:
  struct Open {
    void operator()(cl_event event) const;
  };

  Owned<cl_event> reached_;
  std::unique_ptr<std::remove_pointer_t<cl_event>, Open> opened_;
};

}  // namespace pka::opencl
