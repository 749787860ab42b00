// Each host queue has a thread of its own, so that nothing it runs or waits for can hold up another queue.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "plugins/host/commands.h"

namespace pka::host {

class Queue {
 public:
  explicit Queue(Device& device) : device_(device) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  // Takes what Batch::add takes.
  template <typename Work>
  void enqueue(Work&& work) {
    std::unique_lock lock(mutex_);
    prepareToEnqueue(lock);
    incoming_.add(std::forward<Work>(work));
    ++submitted_;
    lock.unlock();
    workArrived_.notify_one();
  }

  [[nodiscard]] bool isIdle();
  void synchronize();
  [[nodiscard]] Device& device() const { return device_; }

 private:
  void prepareToEnqueue(std::unique_lock<std::mutex>& lock);
  // Whether `count` commands have completed. If not, arranges for `progressed_` to be notified when they have.
  bool hasCompleted(std::uint64_t count);
  void serve();

  Device& device_;
  std::mutex mutex_;
  std::condition_variable workArrived_;
  std::condition_variable progressed_;
  Batch incoming_;
  // These two change only under the lock, but a thread that spins reads them without it.
  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  std::uint64_t notifyAt_ = UINT64_MAX;
  std::uint64_t stalledAt_ = UINT64_MAX;
  bool closing_ = false;
  std::thread thread_;  // started with the first command
};

}  // namespace pka::host
