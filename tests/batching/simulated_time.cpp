#include "batching/simulated_time.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ctime>
#include <thread>

#include "support/stand_in.h"

namespace pka::test {
namespace {

using std::chrono::nanoseconds;

std::atomic<bool> isSimulated = false;
std::atomic<nanoseconds::rep> simulated = 0;
std::atomic<nanoseconds::rep> inLaunch = 0;

// Never goes back, even if the simulation has run ahead of the real clock.
nanoseconds currentTime() {
  const nanoseconds onSimulatedClock(simulated);
  if (isSimulated) return onSimulatedClock;
  timespec real{};
  clock_gettime(CLOCK_MONOTONIC, &real);
  return std::max(onSimulatedClock, std::chrono::seconds(real.tv_sec) + nanoseconds(real.tv_nsec));
}

void passTimeOf(const char* call) {
  if (std::strcmp(call, "cuLaunchKernel") == 0 || std::strcmp(call, "cuGraphLaunch") == 0) simulated += inLaunch;
}

}  // namespace

SimulatedTime::SimulatedTime(std::chrono::microseconds launch) {
  if (standIn() == nullptr) return;
  inLaunch = nanoseconds(launch).count();
  simulated = currentTime().count();
  isSimulated = true;
  standIn()->observeCalls(passTimeOf);
}

SimulatedTime::~SimulatedTime() {
  if (standIn() == nullptr) return;
  standIn()->observeCalls(nullptr);
  isSimulated = false;
}

void SimulatedTime::pass(std::chrono::microseconds time) {
  if (isSimulated) simulated += nanoseconds(time).count();
  std::this_thread::sleep_for(time);
}

}  // namespace pka::test

// The program's definition takes the place of the C++ library's, in libpka too.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point(pka::test::currentTime());
}
