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

class Crew {
 public:
  static constexpr unsigned kMaxMembers = 12;  // the caller included

  explicit Crew(const pkaPluginDeviceInfo_t& device) : device_(device) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  // Starts the threads. False where the process has one core, on which a driver's own staging is as quick as any.
  bool hasHelpers();

  // Runs work(0) here, and work(1) to work(members - 1) on as many threads as wake before that returns. So the work
  // must share itself out, and is never slower for their absence. It must not throw. Calls must not overlap.
  void run(unsigned members, const std::function<void(unsigned)>& work);

 private:
  void recruit();
  void serve(unsigned member, const Cpus& cpus);

  const pkaPluginDeviceInfo_t& device_;
  std::thread first_;
  std::vector<std::thread> others_;  // belongs to the first thread
  bool started_ = false;
  std::atomic<std::uint64_t> announcedRound_{0};  // set once the lock is free, for those that have not gone to sleep

  std::mutex mutex_;  // guards the rest
  std::array<std::condition_variable, kMaxMembers> called_;
  std::condition_variable finished_;
  const std::function<void(unsigned)>* work_ = nullptr;
  std::uint64_t round_ = 0;
  unsigned members_ = 0;
  int callersCpu_ = -1;
  std::atomic<unsigned> busy_{0};
  bool stopping_ = false;
};

}  // namespace pka
