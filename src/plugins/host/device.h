// The host as a device. Its only state is whether it is lost, which it becomes when a kernel or another command fails.
#pragma once

#include <array>
#include <atomic>

namespace pka::host {

class Device {
 public:
  // Keeps the first reason.
  void markLost(const char* reason) noexcept;
  [[nodiscard]] bool isLost() const noexcept { return lost_.load(std::memory_order_acquire); }
  void throwIfLost() const;

 private:
  std::atomic_flag hasReason_;
  std::atomic<bool> lost_ = false;
  std::array<char, 1024> reason_{};
};

}  // namespace pka::host
