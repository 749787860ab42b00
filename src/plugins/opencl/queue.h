// An in-order command queue.
#pragma once

#include <atomic>
#include <mutex>

#include "plugins/opencl/device.h"

namespace pka::opencl {

class Event;

// OpenCL cannot ask a queue whether it is idle, so each command's event is kept until the next command.
class Queue {
 public:
  Queue(Device& device, std::int32_t priority);
  Queue(Device& device, void* nativeQueue);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] cl_command_queue handle() const { return queue_.get(); }
  void* exportNative();

  bool finished();
  void synchronize();

  bool copy(const pkaPluginCopy_t& copy) {
    return submit([&] { return device_.memory().copy(handle(), copy); });
  }
  void fill(const pkaPluginFill_t& fill) {
    submit([&] { return device_.memory().fill(handle(), fill); });
  }
  void waitFor(const Event& event);
  void waitFor(cl_event event);
  // Enqueues a marker. If `timed` is set, its event has profiling times, even on a borrowed queue without profiling.
  Owned<cl_event> mark(bool timed);

  // Calls `enqueue` and flushes the queue. `enqueue` returns the event of its one command, or null if it enqueued
  // nothing, in which case this returns false.
  template <typename Enqueue>
  bool submit(const Enqueue& enqueue) {
    Owned<cl_event> command;
    try {
      command = enqueue();
    } catch (const Error&) {
      check(api.clFlush(handle()), "clFlush");  // after a device fault, only clFlush reports the true cause
      throw;
    }
    if (!command) return false;
    start(std::move(command));
    return true;
  }

 private:
  void start(Owned<cl_event> command);
  Owned<cl_event> latest();
  Owned<cl_event> markOnClockQueue(cl_event after);

  Device& device_;
  Owned<cl_command_queue> queue_;
  bool profiled_ = true;
  Owned<cl_command_queue> clockQueue_;  // times the markers if `queue_` has no profiling; made on first use
  std::atomic<bool> shared_ = false;    // other libraries enqueue on it too

  std::mutex mutex_;  // guards the two events below
  Owned<cl_event> latest_;
  Owned<cl_event> probe_;  // the marker of an earlier query of a shared queue
};

}  // namespace pka::opencl
