// State that a higher layer keeps for each device. The device holds it without knowing what it is.
#pragma once

#include <cstdint>

namespace pka {

// A part has a constructor that takes a Device& and calls no driver, and a constant `kSlot`. See Device::part.
class DevicePart {
 public:
  enum class Slot : std::uint8_t { ServiceQueue, MemoryPool, Staging, TransferKernels, Count };

  DevicePart() = default;
  DevicePart(const DevicePart&) = delete;
  DevicePart& operator=(const DevicePart&) = delete;
  virtual ~DevicePart() = default;

  // Gives the memory that it does not need now back to the driver.
  virtual void trim() {}
};

}  // namespace pka
