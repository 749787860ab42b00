// What all cores that work on a launch share.
#pragma once

#include <chrono>

#include "plugins/host/check/address_space.h"
#include "plugins/host/check/races.h"

namespace pka::host::check {

class LaunchState {
 public:
  LaunchState(const dialect::CheckTables& moduleTables, CommandOrder& commandOrder, Moment enqueued,
              std::uint32_t sharedBytes)
      : tables(moduleTables), order(commandOrder), moment(std::move(enqueued)), dynamicSharedBytes(sharedBytes) {}

  // A read of unwritten memory is often one half of a race, whose other half makes the better finding. So the launch
  // goes on for a moment, and reports the read if no race turns up.
  void suspect(const std::string& finding);
  [[nodiscard]] bool hasWaitedLongEnough() const;
  [[nodiscard]] std::string suspicion() const;

  // Ends the launch. The first reason counts, and anything but a race may only be a result of the suspected read.
  void stop(const std::string& reason, bool isRace = false);
  [[nodiscard]] bool isStopped() const { return isStopped_.load(std::memory_order_relaxed); }
  [[nodiscard]] bool isSuspicious() const { return isSuspicious_.load(std::memory_order_acquire); }
  void throwIfStopped() const;

  const dialect::CheckTables& tables;
  CommandOrder& order;
  const Moment moment;
  const std::uint32_t dynamicSharedBytes;

 private:
  mutable std::mutex mutex_;
  std::atomic<bool> isSuspicious_ = false;
  std::atomic<bool> isStopped_ = false;
  std::chrono::steady_clock::time_point suspectedAt_;
  std::string suspicion_;
  std::string reason_;
};

}  // namespace pka::host::check
