// Host calls are functions that run on the CPU in queue order.
//
// Both drivers run the callbacks of all streams on one thread, so a function that blocked there would hold up other
// queues, or deadlock with them. The callback therefore only hands the function to a thread that belongs to its queue.
// Meanwhile the stream waits at a *latch*: a word of pinned memory, which that thread sets when the function returns.
// Streams share hardware queues, so this wait may still delay later work on other streams. libpka therefore uses host
// calls only for work that other libraries can see.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "plugins/common/cuda_like/handles.h"
#include "plugins/common/cuda_like/vendor.h"

namespace pka::cuda_like {

struct Latch {
  std::uint32_t* word = nullptr;  // null if the driver cannot make a stream wait for a word
  std::uint32_t ticket = 0;  // the latch is open once *word reaches this, so reusing the word never closes it again

  void open() const;
  [[nodiscard]] bool isOpen() const;
};

// One device's latches. An open latch is free for reuse, so a host call's thread need not touch the Device to return
// one.
class Latches : Immovable {
 public:
  Latches(vendor::Context context, bool supported) : context_(context), supported_(supported) {}
  ~Latches();

  // The device's context must be current.
  Latch takeClosed();
  void markUnsupported() { supported_.store(false, std::memory_order_relaxed); }

 private:
  void addPage();

  vendor::Context context_;
  std::atomic<bool> supported_;
  std::mutex mutex_;
  std::vector<Latch> latches_;  // the latches of all pages, one page after another
  std::size_t next_ = 0;
};

// Runs one queue's host calls in order, even when a device fault makes the driver fire all their callbacks at once.
class HostCallRunner {
 public:
  struct State;
  // The state is made on first use. Pending calls keep it alive after the queue is destroyed.
  const std::shared_ptr<State>& state();

 private:
  std::shared_ptr<State> state_;
};

}  // namespace pka::cuda_like
