// Waking a thread that sleeps takes longer than a small kernel runs. So a thread that has to wait first spins briefly.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

namespace pka::host {

// The time for which one wait may spin.
class SpinBudget {
 public:
  // Lets any other thread that wants this core have it. Returns false once it is better to sleep.
  bool keepSpinning() noexcept;

 private:
  std::chrono::steady_clock::time_point end_;
};

// Returns false if `holds` has not become true within some tens of microseconds.
template <typename Condition>
bool spinUntil(const Condition& holds) {
  for (SpinBudget budget; !holds();) {
    if (!budget.keepSpinning()) return false;
  }
  return true;
}

// Lets threads sleep until an atomic condition holds. Ringing it costs nothing while nobody sleeps.
class Bell {
 public:
  template <typename Condition>
  void waitUntil(const Condition& holds) {
    if (spinUntil(holds)) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    rung_.wait(lock, holds);
    --sleepers_;
  }

  void ring() {
    if (sleepers_ == 0) return;
    // Once the lock is free, a sleeper that has tested its condition is really waiting.
    std::unique_lock(mutex_).unlock();
    rung_.notify_all();
  }

 private:
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable rung_;
};

}  // namespace pka::host
