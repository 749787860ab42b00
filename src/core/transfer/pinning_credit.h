// Decides when the program has transferred enough data to make pinning memory for staging worthwhile.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

// Pinning memory costs about as much as copying it eight times. So each transfer earns credit, and pinning spends it. A
// program that moves little data never pays for pinning.
class PinningCredit {
 public:
  void earn(std::uint64_t bytesMoved, std::uint64_t rows) {
    credit_.fetch_add(bytesMoved + rows * kCostOfARow + kCostOfACall, std::memory_order_relaxed);
  }

  bool trySpend(std::uint64_t bytesPinned) {
    const std::uint64_t price = kCopiesPerPinning * bytesPinned;
    std::uint64_t credit = credit_.load(std::memory_order_relaxed);
    while (credit >= price) {
      if (credit_.compare_exchange_weak(credit, credit - price, std::memory_order_relaxed)) return true;
    }
    return false;
  }

  void forfeit() { credit_ = 0; }

 private:
  static constexpr std::uint64_t kCopiesPerPinning = 8;
  static constexpr std::uint64_t kCostOfACall = 65536;  // the fixed cost of a transfer, in bytes copied
  static constexpr std::uint64_t kCostOfARow = 64;      // the least that the driver spends on a row of pageable memory
  std::atomic<std::uint64_t> credit_{0};
};

}  // namespace pka
