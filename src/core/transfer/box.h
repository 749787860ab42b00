// The geometry of boxes: blocks of memory in up to three dimensions. See also support/region.h.
#pragma once

#include <array>

#include "support/region.h"

namespace pka {

using Extent = std::array<std::uint64_t, 3>;  // width in bytes, rows, slices

inline std::uint64_t volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }
inline bool isEmpty(const Extent& extent) { return extent[0] == 0 || extent[1] == 0 || extent[2] == 0; }

// Whether the driver's copy engine beats a kernel on this box. The engine starts sooner, but takes about a nanosecond
// for each row.
inline bool isSmall(const Extent& extent) { return extent[1] * extent[2] <= 2048 && volume(extent) <= 1024 * 1024UL; }

inline pkaPluginRegion_t denseRegion(const void* pointer, std::uint32_t memory, const Extent& extent) {
  return {const_cast<void*>(pointer), extent[0], extent[0] * extent[1], memory};
}

// Whether two boxes of the same extent share a byte.
bool overlap(const pkaPluginRegion_t& a, const pkaPluginRegion_t& b, const Extent& extent);

// Merges rows and slices that are contiguous in both regions, and drops axes of length 1.
void simplify(Extent& extent, pkaPluginRegion_t& a, pkaPluginRegion_t& b);

// Cuts a box into smaller ones of at most `mostBytes` each: whole slices if one fits, else whole rows, else parts of a
// row.
class Pieces {
 public:
  struct Piece {
    Extent origin{};
    Extent extent{};

    [[nodiscard]] pkaPluginRegion_t in(const pkaPluginRegion_t& whole) const {
      return advanced(whole, origin[0], origin[1], origin[2]);
    }
  };

  Pieces(const Extent& whole, std::uint64_t mostBytes);

  [[nodiscard]] std::uint64_t size() const { return volume(counts_); }
  [[nodiscard]] std::uint64_t largestBytes() const { return volume(step_); }
  // Past the last piece, the extent is empty.
  [[nodiscard]] Piece operator[](std::uint64_t index) const;

 private:
  Extent whole_;
  Extent step_;
  Extent counts_;
};

// Calls `visit(part, row, slice)` for each slice of a box, or for each row if there is only one slice.
template <typename Visit>
void forEachPart(const Extent& extent, const Visit& visit) {
  if (extent[2] > 1) {
    for (std::uint64_t slice = 0; slice < extent[2]; ++slice) visit(Extent{extent[0], extent[1], 1}, 0, slice);
  } else {
    for (std::uint64_t row = 0; row < extent[1]; ++row) visit(Extent{extent[0], 1, 1}, row, 0);
  }
}

}  // namespace pka
