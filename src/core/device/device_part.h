// State that a higher layer keeps for each device. The device holds it without knowing what it is.
#pragma once

#include <cstdint>

namespace pka {

// A subclass needs a constant `kSlot`, and a constructor that takes a Device& and calls no driver. See Device::part.
class DevicePart {
 public:
  enum class Slot : std::uint8_t { ServiceQueue, MemoryPool, Staging, TransferKernels, KernelReports, Count };

  DevicePart() = default;
  DevicePart(const DevicePart&) = delete;
  DevicePart& operator=(const DevicePart&) = delete;
  virtual ~DevicePart() = default;

  // Returns to the driver any memory that the part does not need now.
  virtual void trim() {}
};

}  // namespace pka
