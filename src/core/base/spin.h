// Waits that give up after a time.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>

namespace pka {

// A busy wait, for what is likely to happen sooner than a sleeping thread could be woken. Returns whether the condition
// came true in time.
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

// For exit: lets the mutex's present holder finish, unless that takes so long that it may be stuck.
inline void waitForHolder(std::mutex& mutex) noexcept {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (!std::unique_lock(mutex, std::try_to_lock) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace pka
