// The mailbox makes it quick to read a few bytes that a kernel has just computed, as a solver reads its residual. A
// small kernel posts the bytes to pinned memory, and the host spins until they are there. That saves both the hand-over
// from the kernels to the copy engine, and the wait in the driver.
#pragma once

#include "core/memory/memory_pool.h"
#include "core/queue/submission.h"

namespace pka {

class Kernel;
class Program;

class Mailbox {
 public:
  explicit Mailbox(Device& device) : device_(device) {}

  // Returns false, having enqueued nothing, if a copy is better. Otherwise `dst` holds the data, and the queue's
  // earlier work has finished. `src` is memory of the queue's device.
  bool tryRead(Submission& submission, void* dst, const void* src, std::size_t bytes);
  void trim();

 private:
  bool open(Timeline& queue);
  void post(Submission& submission, const void* src, std::size_t bytes) const;

  Device& device_;
  std::mutex mutex_;
  std::uint64_t reads_ = 0;
  bool triedToOpen_ = false;
  std::shared_ptr<Program> program_;
  const Kernel* kernel_ = nullptr;
  std::unique_ptr<Allocation> memory_;  // null until the mailbox is open
  PendingWork posts_;                   // the kernel ends a moment after its data has arrived
};

}  // namespace pka
