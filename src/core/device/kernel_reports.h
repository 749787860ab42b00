// Receives what SPIR-V kernels print, and hears when one fails. See support/kernel_reports.h.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/device/device_part.h"

namespace pka {

class Device;
namespace reports {
struct Ring;
}

class KernelReports final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::KernelReports;

  explicit KernelReports(Device& device) : device_(device) {}

  // Where the value of a kernel's hidden parameter is. The ring lasts at least as long as the result.
  std::shared_ptr<void*> argument();
  // Prints what has arrived. If a kernel has failed, marks the device as lost and throws.
  void collect();
  // Must be called before the device is closed.
  void release();
  // Frees the ring if no kernel needs it, and it holds nothing to print.
  void trim() override;

 private:
  std::vector<std::uint64_t> takeRecord();

  Device& device_;
  std::mutex mutex_;
  const std::shared_ptr<void*> memory_ = std::make_shared<void*>();
  reports::Ring* ring_ = nullptr;
  std::uint32_t droppedBefore_ = 0;
};

}  // namespace pka
