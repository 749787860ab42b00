// Waking a thread that sleeps takes longer than a small kernel runs. So a thread that has to wait first spins briefly.
#pragma once

#include <chrono>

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

}  // namespace pka::host
