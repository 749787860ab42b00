#include "amd_simulator/instructions/lane_pattern.h"

namespace pka::amd_simulator {
namespace {

constexpr u32 kNoLane = 0xff;
constexpr u32 kRow = 16;

constexpr u32 inRowOf(u32 lane, u32 place) { return place < kRow ? lane - lane % kRow + place : kNoLane; }

// From a lane and the modifier's number to the lane that it reads.
constexpr std::pair<std::string_view, u32 (*)(u32, u32)> kPatterns[] = {
    {"row_shl", [](u32 lane, u32 count) { return inRowOf(lane, lane % kRow + count); }},
    {"row_shr", [](u32 lane, u32 count) { return inRowOf(lane, lane % kRow - count); }},
    {"row_ror", [](u32 lane, u32 count) { return inRowOf(lane, (lane - count) % kRow); }},
    {"row_share", inRowOf},
    {"row_newbcast", inRowOf},
    {"row_xmask", [](u32 lane, u32 mask) { return lane ^ mask; }},
    {"row_mirror", [](u32 lane, u32) { return lane ^ 15; }},
    {"row_half_mirror", [](u32 lane, u32) { return lane ^ 7; }},
    {"row_bcast", [](u32 lane, u32 from) { return lane <= from ? kNoLane
                                                  : from == 31 ? 31
                                                               : inRowOf(lane, 0) - 1; }},
    {"wave_shl", [](u32 lane, u32) { return lane + 1; }},
    {"wave_shr", [](u32 lane, u32) { return lane - 1; }},
    {"wave_rol", [](u32 lane, u32) { return (lane + 1) % kMaxLanes; }},
    {"wave_ror", [](u32 lane, u32) { return (lane - 1) % kMaxLanes; }},
};

bool decodeSourceLanes(Syntax& syntax, std::array<u8, kMaxLanes>& sources) {
  for (const char* name : {"quad_perm", "dpp8"}) {
    const std::vector<u32> picks = syntax.takeList(name);
    if (picks.empty()) continue;
    for (u32 lane = 0; lane < kMaxLanes; ++lane)
      sources[lane] = lane - lane % picks.size() + picks[lane % picks.size()];
    return true;
  }
  for (const auto& [name, sourceLane] : kPatterns) {
    const auto value = syntax.take(name);
    if (!value) continue;
    const u32 number = value->empty() ? 0 : parseInteger(*value);
    for (u32 lane = 0; lane < kMaxLanes; ++lane) sources[lane] = sourceLane(lane, number);
    return true;
  }
  return false;
}

}  // namespace

std::optional<LanePattern> LanePattern::decode(Syntax& syntax) {
  LanePattern pattern;
  if (!decodeSourceLanes(syntax, pattern.sourceLanes_)) return std::nullopt;
  const auto rowMask = syntax.take("row_mask");  // Only dpp8 has none.
  const u64 rows = rowMask ? parseInteger(*rowMask) : 0xf;
  const u64 banks = syntax.takeInteger("bank_mask", 0xf);
  for (u32 lane = 0; lane < kMaxLanes; ++lane) {
    pattern.enabledLanes_ |= u64{bitAt(rows, lane / kRow) && bitAt(banks, lane / 4 % 4)} << lane;
  }
  pattern.readsInactive_ = syntax.takeInteger("fi") != 0;
  pattern.missingIsZero_ = syntax.take("bound_ctrl") || !rowMask;
  return pattern;
}

u64 LanePattern::apply(Lanes& values, const Wave& wave) const {
  const Lanes before = values;
  u64 lanes = wave.activeLanes() & enabledLanes_;
  forEachLane(lanes, [&](u32 lane) {
    const u32 from = sourceLanes_[lane];
    const bool exists = from < wave.lanes && (readsInactive_ || bitAt(wave.activeLanes(), from));
    values[lane] = exists ? before[from] : 0;
    if (!exists && !missingIsZero_) lanes &= ~(u64{1} << lane);
  });
  return lanes;
}

}  // namespace pka::amd_simulator
