// Host calls. Both drivers run every stream's callbacks on one thread, so a call that blocks there would hold up other
// queues, or deadlock with them. The callback therefore only hands the call to a thread of its queue's, and the stream
// then waits at a latch: a word of pinned memory, which that thread sets when the call returns.
// Streams share hardware queues, so that wait may still delay later work on other streams; no driver call avoids it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "plugins/common/cuda_like/handles.h"
#include "plugins/common/cuda_like/vendor.h"

namespace pka::cuda_like {

struct Latch {
  std::uint32_t* word = nullptr;  // null where streams cannot be held
  std::uint32_t ticket = 0;       // open from this value on, so that the word's reuse never closes it again

  void open() const;
  [[nodiscard]] bool isOpen() const;
};

// One device's latches. An open one is free for reuse, so a host call's thread never touches the device.
class Latches : Immovable {
 public:
  Latches(vendor::Context context, bool supported) : context_(context), supported_(supported) {}
  ~Latches();

  // The context is current.
  Latch takeClosed();
  void markUnsupported() { supported_.store(false, std::memory_order_relaxed); }

 private:
  void addPage();

  vendor::Context context_;
  std::atomic<bool> supported_;
  std::mutex mutex_;
  std::vector<Latch> latches_;  // a page after another
  std::size_t next_ = 0;
};

// Runs one queue's host calls in order, also after a fault has let them all loose at once.
class HostCallLane {
 public:
  struct State;
  // Made on first use. Pending calls keep it beyond the queue's end.
  const std::shared_ptr<State>& state();

 private:
  std::shared_ptr<State> state_;
};

}  // namespace pka::cuda_like
