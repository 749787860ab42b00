// A short busy wait, for what is likely to happen sooner than a sleeping thread could be woken.
#pragma once

#include <chrono>

namespace pka {

// Returns whether the condition came true in time.
template <typename Condition>
bool spinUntil(const Condition& condition, std::chrono::microseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
  }
  return true;
}

}  // namespace pka
