// A few helper threads, on cores near one device, that share the copying of large transfers. They start on first need,
// and go to sleep soon after each transfer.
#pragma once

#include <pka/plugin.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "support/cpus.h"

namespace pka {

class CopyThreads {
 public:
  static constexpr unsigned kMaxThreads = 12;  // the caller included

  explicit CopyThreads(const pkaPluginDeviceInfo_t& device) : device_(device) {}
  CopyThreads(const CopyThreads&) = delete;
  CopyThreads& operator=(const CopyThreads&) = delete;
  ~CopyThreads();

  // Starts the threads on the first call. Returns false if they cannot start, or if the process has only one core,
  // where the driver's own staging is just as fast.
  bool hasHelpers();

  // Runs work(0) on the calling thread. Each helper from 1 to threadCount - 1 that wakes in time runs work(its index),
  // and this call waits for those. So `work` must divide the job dynamically, and a helper that wakes late delays
  // nothing. `work` must not throw. Calls must not overlap.
  void run(unsigned threadCount, const std::function<void(unsigned)>& work);

 private:
  void startOthers();
  void serve(unsigned threadIndex, const Cpus& cpus);

  const pkaPluginDeviceInfo_t& device_;
  std::thread first_;
  std::vector<std::thread> others_;  // filled by the first helper
  bool started_ = false;
  // A copy of round_ for helpers that are still spinning. It is set after the mutex has been released.
  std::atomic<std::uint64_t> announcedRound_{0};

  std::mutex mutex_;  // guards the rest
  std::array<std::condition_variable, kMaxThreads> called_;
  std::condition_variable finished_;
  const std::function<void(unsigned)>* work_ = nullptr;
  std::uint64_t round_ = 0;
  unsigned threadCount_ = 0;
  int callersCpu_ = -1;
  std::atomic<unsigned> busy_{0};
  bool stopping_ = false;
};

}  // namespace pka
