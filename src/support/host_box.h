// Copies and fills of boxes that lie in host memory, done on the calling thread.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "support/region.h"

namespace pka {

inline void copyOnHost(const pkaPluginCopy_t& copy) {
  for (std::uint64_t slice = 0; slice < copy.extent[2]; ++slice) {
    for (std::uint64_t row = 0; row < copy.extent[1]; ++row) {
      std::memcpy(rowOf(copy.dst, row, slice), rowOf(copy.src, row, slice), copy.extent[0]);
    }
  }
}

inline void fillOnHost(const pkaPluginFill_t& fill) {
  // Repeats the pattern over the box's first bytes, few enough to stay in the cache, and copies the rest from there.
  const std::uint64_t width = fill.extent[0];
  const std::uint64_t run = std::min<std::uint64_t>(width, std::uint64_t{fill.patternBytes} * 1024);
  std::byte* first = rowOf(fill.dst, 0, 0);
  std::memcpy(first, fill.pattern, fill.patternBytes);
  for (std::uint64_t done = fill.patternBytes; done < run; done *= 2) {
    std::memcpy(first + done, first, std::min(done, run - done));
  }
  for (std::uint64_t slice = 0; slice < fill.extent[2]; ++slice) {
    for (std::uint64_t row = 0; row < fill.extent[1]; ++row) {
      std::byte* start = rowOf(fill.dst, row, slice);
      for (std::uint64_t done = start == first ? run : 0; done < width; done += run) {
        std::memcpy(start + done, first, std::min(run, width - done));
      }
    }
  }
}

}  // namespace pka
