// Addresses in a pitched box. An extent is a width in bytes, rows and slices.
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

// Has a low bit set if the start of any row does.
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

// From the first byte of a box that is not empty to past its last.
inline std::uint64_t spanOf(const pkaPluginRegion_t& region, std::span<const std::uint64_t, 3> extent) {
  return (extent[2] - 1) * region.slicePitch + (extent[1] - 1) * region.rowPitch + extent[0];
}

}  // namespace pka
