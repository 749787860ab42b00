// Address arithmetic for boxes. A box is a block of memory in up to three dimensions, whose rows and slices lie a fixed
// distance (the pitch) apart. Its extent is three numbers: the width in bytes, the rows and the slices.
#pragma once

#include <pka/plugin.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace pka {

inline bool isOneRow(std::span<const std::uint64_t, 3> extent) { return extent[1] == 1 && extent[2] == 1; }

inline std::uintptr_t addressOf(const pkaPluginRegion_t& region) {
  return reinterpret_cast<std::uintptr_t>(region.pointer);
}

// For testing alignment: if this value is a multiple of a power of two, so is the address of every row.
inline std::uint64_t addressBits(const pkaPluginRegion_t& region) {
  return addressOf(region) | region.rowPitch | region.slicePitch;
}

inline std::byte* rowOf(const pkaPluginRegion_t& region, std::uint64_t row, std::uint64_t slice) {
  return static_cast<std::byte*>(region.pointer) + row * region.rowPitch + slice * region.slicePitch;
}

inline pkaPluginRegion_t advanced(pkaPluginRegion_t region, std::uint64_t bytes, std::uint64_t rows = 0,
                                  std::uint64_t slices = 0) {
  region.pointer = rowOf(region, rows, slices) + bytes;
  return region;
}

// The distance from the first byte of a box to just past its last byte. The box must not be empty.
inline std::uint64_t spanOf(const pkaPluginRegion_t& region, std::span<const std::uint64_t, 3> extent) {
  return (extent[2] - 1) * region.slicePitch + (extent[1] - 1) * region.rowPitch + extent[0];
}

}  // namespace pka
