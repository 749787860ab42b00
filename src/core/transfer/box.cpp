#include "core/transfer/box.h"

#include <algorithm>
#include <tuple>

namespace pka {
namespace {

// Whether any byte of [start, start + bytes) lies in the box.
bool touches(const pkaPluginRegion_t& box, const Extent& extent, std::uintptr_t start, std::uint64_t bytes) {
  const std::uintptr_t last = start + bytes - 1;
  if (last < addressOf(box)) return false;
  // Rows are in order of address, so it is enough to test the last row that starts at or before `last`.
  const std::uint64_t distance = last - addressOf(box);
  const std::uint64_t slice = std::min(distance / box.slicePitch, extent[2] - 1);
  const std::uint64_t row = std::min((distance - slice * box.slicePitch) / box.rowPitch, extent[1] - 1);
  return addressOf(advanced(box, extent[0], row, slice)) > start;
}

// Tests two boxes that have the same pitches and start `shift` bytes apart, as in a halo copy within one array. This
// needs no loop over the rows.
bool overlapShifted(const pkaPluginRegion_t& layout, const Extent& extent, std::uint64_t shift) {
  const auto distance = [](std::uint64_t a, std::uint64_t b) { return a > b ? a - b : b - a; };
  for (const std::uint64_t slices : {shift / layout.slicePitch, shift / layout.slicePitch + 1}) {
    if (slices >= extent[2]) continue;
    const std::uint64_t rest = distance(shift, slices * layout.slicePitch);
    for (const std::uint64_t rows : {rest / layout.rowPitch, rest / layout.rowPitch + 1}) {
      if (rows < extent[1] && distance(rest, rows * layout.rowPitch) < extent[0]) return true;
    }
  }
  return false;
}

}  // namespace

bool overlap(const pkaPluginRegion_t& a, const pkaPluginRegion_t& b, const Extent& extent) {
  const auto [low, high] = addressOf(a) <= addressOf(b) ? std::tie(a, b) : std::tie(b, a);
  const std::uint64_t shift = addressOf(high) - addressOf(low);
  if (shift >= spanOf(low, extent)) return false;
  if (a.rowPitch == b.rowPitch && a.slicePitch == b.slicePitch) return overlapShifted(a, extent, shift);
  for (std::uint64_t slice = 0; slice < extent[2]; ++slice) {
    for (std::uint64_t row = 0; row < extent[1]; ++row) {
      if (touches(a, extent, addressOf(advanced(b, 0, row, slice)), extent[0])) return true;
    }
  }
  return false;
}

void simplify(Extent& extent, pkaPluginRegion_t& a, pkaPluginRegion_t& b) {
  const auto slicesBecomeRows = [&] {
    extent = {extent[0], extent[2], 1};
    a.rowPitch = a.slicePitch;
    b.rowPitch = b.slicePitch;
  };
  if (extent[1] == 1) slicesBecomeRows();
  if (a.slicePitch == a.rowPitch * extent[1] && b.slicePitch == b.rowPitch * extent[1]) {
    extent = {extent[0], extent[1] * extent[2], 1};
  }
  if (a.rowPitch == extent[0] && b.rowPitch == extent[0]) {
    extent[0] *= extent[1];
    slicesBecomeRows();
  }
  for (pkaPluginRegion_t* region : {&a, &b}) {
    if (extent[1] == 1) region->rowPitch = extent[0];
    if (extent[2] == 1) region->slicePitch = region->rowPitch * extent[1];
  }
}

Pieces::Pieces(const Extent& whole, std::uint64_t mostBytes) : whole_(whole), step_(whole), counts_{1, 1, 1} {
  if (volume(whole) <= mostBytes) return;
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    step_[axis] = std::clamp<std::uint64_t>(mostBytes, 1, whole[axis]);
    counts_[axis] = (whole[axis] - 1) / step_[axis] + 1;
    mostBytes /= step_[axis];
  }
}

Pieces::Piece Pieces::operator[](std::uint64_t index) const {
  Piece piece;
  if (index >= size()) return piece;
  if (index == 0) return {{}, step_};
  for (std::size_t axis = 0; axis < whole_.size(); ++axis) {
    piece.origin[axis] = index % counts_[axis] * step_[axis];
    piece.extent[axis] = std::min(step_[axis], whole_[axis] - piece.origin[axis]);
    index /= counts_[axis];
  }
  return piece;
}

}  // namespace pka
