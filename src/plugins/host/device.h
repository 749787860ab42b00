// The host as a device: whether a kernel has ruined it.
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
