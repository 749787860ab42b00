// A queue is an immediate command list whose commands run in order.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "plugins/level_zero/device.h"

namespace pka::level_zero {

class Event;

// An in-order list keeps the order itself and knows when it is idle. On any other, a barrier goes before each command,
// and each command signals an event.
class Queue {
 public:
  Queue(Device& device, std::int32_t priority);
  Queue(Device& device, void* nativeList);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  [[nodiscard]] Device& device() const { return device_; }
  void* exportNative();

  bool finished();
  void synchronize();

  bool copy(const pkaPluginCopy_t& copy);
  void fill(const pkaPluginFill_t& fill);
  // Appends a fill that zeroes the counter at which the blocks of a cooperative launch meet, and returns its address.
  void* clearGridCounter();
  void waitFor(const Event& event);
  // `owner` keeps the event from being reused until the wait is over; it is empty for another library's event.
  void waitFor(ze_event_handle_t event, SignalRef owner);
  // Appends a marker that follows all earlier work, and returns its signal. If `timed` is set, the signal's timestamp
  // receives the device's clock.
  SignalRef mark(bool timed);

  // Runs append(list, eventToSignal), which must append one command. `printer` is that command's kernel, if it may
  // print.
  template <typename Append>
  void submit(const Append& append, KernelOutput::Printer* printer = nullptr) {
    const Appending appending(*this);
    SignalRef done = begin(!inOrder_ || printer != nullptr);
    if (printer != nullptr) device_.output().expect(list_, done, *printer);
    try {
      append(list_, done ? done->event() : nullptr);
    } catch (...) {
      if (printer != nullptr) device_.output().cancel(list_, done);
      throw;
    }
    end(std::move(done), {});
  }

 private:
  class Appending {
   public:
    explicit Appending(Queue& queue) : lock_(queue.lock_->mutex), flag_(queue.lock_->appending) {
      flag_.store(true, std::memory_order_relaxed);
    }
    ~Appending() { flag_.store(false, std::memory_order_relaxed); }

   private:
    std::lock_guard<std::mutex> lock_;
    std::atomic<bool>& flag_;
  };

  bool isIdle();

  // The caller must hold the lock for these three.
  SignalRef begin(bool withSignal);
  void end(SignalRef done, SignalRef awaited);
  SignalRef appendMarker();

  Device& device_;
  Owned<ze_command_list_handle_t> owned_;
  ze_command_list_handle_t list_;
  bool inOrder_;

  std::shared_ptr<ListLock> lock_ = device_.lockOf(list_);  // guards the list and the members below
  bool shared_ = false;                                     // other libraries append to the list too
  bool marked_ = true;  // last_, if set, is signalled only after all of pka's commands
  SignalRef last_;
  std::list<PendingCommands> pending_ =
      std::list<PendingCommands>(1);  // always one element; a std::list lets the pool adopt it without allocating
};

}  // namespace pka::level_zero
