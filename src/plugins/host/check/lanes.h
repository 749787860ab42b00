// The threads for which checked code makes one call: a warp in vector code, and a single thread in scalar code.
#pragma once

#include <bit>
#include <cstdint>

namespace pka::host::check {

struct Lanes {
  std::uint32_t firstThread;
  std::uint32_t mask;  // bit i stands for the thread firstThread + i; never 0

  [[nodiscard]] std::uint32_t first() const { return std::countr_zero(mask); }
};

template <typename Visit>
void forEachLane(std::uint32_t mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
}

// Calls `visit` with a warp's number and its lanes. Where each row of a block starts a new vector, that may span two
// warps.
template <typename Visit>
void forEachWarp(Lanes lanes, const Visit& visit) {
  const std::uint64_t both = std::uint64_t{lanes.mask} << lanes.firstThread % 32;
  if (static_cast<std::uint32_t>(both) != 0) visit(lanes.firstThread / 32, static_cast<std::uint32_t>(both));
  if (both >> 32 != 0) visit(lanes.firstThread / 32 + 1, static_cast<std::uint32_t>(both >> 32));
}

// A value for each lane.
struct Operand {
  const std::uint64_t* values;
  bool varies;

  std::uint64_t operator[](std::uint32_t lane) const { return values[varies ? lane : 0]; }
};

}  // namespace pka::host::check
