// A mutex that numbers its holders, and costs one atomic operation when nobody else wants it.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

class CountingLock {
 public:
  // Sequentially consistent, so that whoever reads `issued` after ending a handle sees every holder that could still
  // have found that handle open.
  bool try_lock() noexcept {
    std::uint64_t word = word_.load(std::memory_order_relaxed);
    return (word & 1U) == 0 && word_.compare_exchange_strong(word, word + 1);
  }

  void lock() noexcept {
    if (!try_lock()) [[unlikely]] {
      lockContended();
    }
  }

  // A plain store. It can miss a thread that is just falling asleep, which therefore never sleeps long.
  void unlock() noexcept {
    word_.store(word_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    if (sleepers_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      wakeOne();
    }
  }

  // Tickets count from 1. The holder's own is `issued()`.
  [[nodiscard]] std::uint64_t issued() const noexcept { return (word_.load() + 1) / 2; }
  [[nodiscard]] std::uint64_t returned() const noexcept { return word_.load() / 2; }

 private:
  void lockContended() noexcept;
  void wakeOne() noexcept;

  std::atomic<std::uint64_t> word_{0};  // odd while held
  std::atomic<std::uint32_t> sleepers_{0};
};

}  // namespace pka
