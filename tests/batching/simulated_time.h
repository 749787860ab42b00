// Whether launches are batched depends on how long the program and the driver take. So tests that count batches run on
// a simulated clock, and get the same counts on a machine of any speed or load.
#pragma once

#include <chrono>

namespace pka::test {

// While one exists, the whole process's steady_clock stands still, except in the stand-in's launches and in `pass`.
// It does nothing on a real driver.
class SimulatedTime {
 public:
  static constexpr std::chrono::microseconds kLaunch{2};  // of a kernel or of a graph

  explicit SimulatedTime(std::chrono::microseconds launch = kLaunch);
  SimulatedTime(const SimulatedTime&) = delete;
  SimulatedTime& operator=(const SimulatedTime&) = delete;
  ~SimulatedTime();

  // Also sleeps for that long, so that it means the same on the real clock.
  static void pass(std::chrono::microseconds time);
};

}  // namespace pka::test
