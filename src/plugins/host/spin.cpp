#include "plugins/host/spin.h"

#include <sched.h>

#include <algorithm>

namespace pka::host {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kLongestSpin{60};
// A yield that takes this long has handed the core to a thread with real work. A sleeper would have got the core back
// as soon as it was woken, but a spinner waits for its turn. So the thread stops spinning for many times as long as it
// lost, which keeps the losses small on a busy machine.
constexpr std::chrono::microseconds kSlowYield{500};
constexpr int kAbstinenceFactor = 20;
constexpr std::chrono::milliseconds kLongestAbstinence{100};

thread_local Clock::time_point sleepAtOnceUntil;

}  // namespace

bool SpinBudget::keepSpinning() noexcept {
  const Clock::time_point before = Clock::now();
  if (end_ == Clock::time_point()) end_ = before + kLongestSpin;
  if (before >= end_ || before < sleepAtOnceUntil) return false;
  sched_yield();
  if (const Clock::duration lost = Clock::now() - before; lost > kSlowYield) {
    sleepAtOnceUntil = before + lost + std::min<Clock::duration>(kAbstinenceFactor * lost, kLongestAbstinence);
  }
  return true;
}

}  // namespace pka::host
