// A mutex that numbers its acquisitions, and costs one atomic operation when it is uncontended. The number of an
// acquisition is called its ticket. The lock is not fair: waiters are not served in order.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

class CountingLock {
 public:
  // This is sequentially consistent, so that a thread that closes a handle and then reads `issued` sees every holder
  // that could still have found the handle open.
  bool try_lock() noexcept {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    return (word & 1U) == 0 && word_.compare_exchange_strong(word, word + 1);
  }

  void lock() noexcept {
    if (!try_lock()) [[unlikely]] {
      lockContended();
    }
  }

  // This plain store can miss a thread that is just going to sleep, so waiters sleep with a short timeout.
  void unlock() noexcept {
    word_.store(word_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    if (sleepers_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      wakeOne();
    }
  }

  // How often the lock has been taken, and how often released. Tickets start at 1, so the holder's is `issued()`.
  [[nodiscard]] std::uint64_t issued() const noexcept { return (word_.load() + 1) / 2; }
  [[nodiscard]] std::uint64_t returned() const noexcept { return word_.load() / 2; }

 private:
  void lockContended() noexcept;
  void wakeOne() noexcept;

  std::atomic<std::uint64_t> word_{0};  // odd while held
  std::atomic<std::uint32_t> sleepers_{0};
};

}  // namespace pka
