// An array on the device, between two margins of zeros. If a kernel has no bounds test and its launch has a few threads
// too many, it writes into a margin instead of other memory. The margins also reveal a real overrun.
#pragma once

#include "cli/devices/machine.h"

namespace pka::cli {

class GuardedArray {
 public:
  // `reach` is the number of bytes that the launch would touch if every thread worked on one item.
  GuardedArray(const Queue& queue, std::span<const std::byte> data, std::uint64_t reach);

  [[nodiscard]] const Buffer& buffer() const { return array_; }
  // Throws if the kernel wrote before the array, or more than `spareBytes` past its end.
  void checkMargins(const Queue& queue, std::uint64_t spareBytes) const;

 private:
  Buffer whole_;
  Buffer array_;
};

}  // namespace pka::cli
