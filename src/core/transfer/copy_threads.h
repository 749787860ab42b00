// A few threads near one device that help with large transfers. They start on first need and sleep soon after their
// work.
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

  // Starts the threads. False where the process has one core, on which a driver's own staging is as quick as any.
  bool hasHelpers();

  // Runs work(0) here, and work(1) to work(threadCount - 1) on as many threads as wake before that returns. So the work
  // must share itself out, and is never slower for their absence. It must not throw. Calls must not overlap.
  void run(unsigned threadCount, const std::function<void(unsigned)>& work);

 private:
  void startOthers();
  void serve(unsigned threadIndex, const Cpus& cpus);

  const pkaPluginDeviceInfo_t& device_;
  std::thread first_;
  std::vector<std::thread> others_;  // belongs to the first thread
  bool started_ = false;
  std::atomic<std::uint64_t> announcedRound_{0};  // set once the lock is free, for those that have not gone to sleep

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
