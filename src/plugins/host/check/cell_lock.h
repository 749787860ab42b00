// Guards the shadow's cells for a stretch of addresses.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>

namespace pka::host::check {

// Without these, two cores that reach one word at the same moment could miss each other. It holds one at a time.
class CellLock {
 public:
  CellLock() = default;
  CellLock(const CellLock&) = delete;
  CellLock& operator=(const CellLock&) = delete;
  ~CellLock() { release(); }

  [[nodiscard]] bool covers(std::uintptr_t address) const { return address / kBytesCovered == held_; }

  static std::uint64_t bytesCoveredFrom(std::uintptr_t address) { return kBytesCovered - address % kBytesCovered; }

  void cover(std::uintptr_t address) {
    release();
    held_ = address / kBytesCovered;
    while (flag().exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; flag().load(std::memory_order_relaxed); ++spins) {
        if (spins > kLongestSpin) std::this_thread::yield();
      }
    }
  }

 private:
  static constexpr std::uintptr_t kBytesCovered = 512;
  static constexpr int kLongestSpin = 4096;
  struct alignas(64) Flag {
    std::atomic<bool> isTaken;
  };

  // A prime, so that the rows of a matrix get different ones.
  [[nodiscard]] std::atomic<bool>& flag() const {
    static std::array<Flag, 1021> flags;
    return flags[held_ % flags.size()].isTaken;
  }
  void release() const {
    if (held_ != UINTPTR_MAX) flag().store(false, std::memory_order_release);
  }

  std::uintptr_t held_ = UINTPTR_MAX;
};

}  // namespace pka::host::check
