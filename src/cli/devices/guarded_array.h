// An array on the device, between two margins of zeros. A kernel without a bounds test then harms no other memory when
// a launch has a few threads too many, and a real overrun can be seen.
#pragma once

#include "cli/devices/machine.h"

namespace pka::cli {

class GuardedArray {
 public:
  // `reach` is how many bytes the launch's threads would cover.
  GuardedArray(const Queue& queue, std::span<const std::byte> data, std::uint64_t reach);

  [[nodiscard]] const Buffer& buffer() const { return array_; }
  // Throws if the kernel wrote before the array, or more than `spareBytes` past its end.
  void checkMargins(const Queue& queue, std::uint64_t spareBytes) const;

 private:
  Buffer whole_;
  Buffer array_;
};

}  // namespace pka::cli
