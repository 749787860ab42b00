// Instructions that move values between lanes, or between one lane and a scalar register.
#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {
namespace {

// Each active lane takes the value of the lane that `sourceLane` picks for it, or zero if that one is not active.
template <typename Pick>
Action gather(const Operand& result, const Operand& data, bool readsInactive, Pick sourceLane) {
  return [=](Wave& wave) {
    const auto values = wave.vectors[data.index];
    const u64 active = wave.activeLanes();
    forEachLane(active, [&](u32 lane) {
      const u32 from = sourceLane(wave, lane) % wave.lanes;
      wave.vectors[result.index][lane] = readsInactive || bitAt(active, from) ? values[from] : 0;
    });
  };
}

Action decodePermute(Syntax& syntax) {
  const Operand result = syntax.operand(0);
  const Operand data = syntax.operand(2);
  // From generation 10 on, each half of a wave of 64 keeps to itself.
  const u32 reach = syntax.generation >= 10 ? 32 : 64;
  const auto otherLane = [reach, address = syntax.operand(1), offset = syntax.takeInteger("offset")](const Wave& wave,
                                                                                                     u32 lane) -> u32 {
    return (lane & ~(reach - 1)) + (address.read(wave, lane) + offset) / sizeof(u32) % reach;
  };
  if (syntax.name != "ds_permute_b32") return gather(result, data, syntax.name == "ds_bpermute_fi_b32", otherLane);
  return [=](Wave& wave) {
    std::array<u32, kMaxLanes> received{};
    forEachLane(wave.activeLanes(), [&](u32 lane) { received[otherLane(wave, lane)] = data.read(wave, lane); });
    forEachLane(wave.activeLanes(), [&](u32 lane) { result.write(wave, received[lane], lane); });
  };
}

Action decodeSwizzle(Syntax& syntax) {
  const u32 pattern = syntax.lowBitsOfCode;
  if (pattern >= 0xc000) throw KernelError("its rotations and FFT patterns are not modelled");
  syntax.ignore("offset");
  return gather(syntax.operand(0), syntax.operand(1), false, [pattern](const Wave&, u32 lane) -> u32 {
    if (bitAt(pattern, 15)) return (lane & ~3U) + bitField(pattern, 2 * (lane % 4), 2);
    return (lane & 32) + (((lane & bitField(pattern, 0, 5)) | bitField(pattern, 5, 5)) ^ bitField(pattern, 10, 5));
  });
}

// Each lane picks from its own row of 16 lanes, or from the neighbouring row.
Action decodeRowPermute(Syntax& syntax) {
  const u32 options = syntax.takeBits("op_sel");
  const u32 otherRow = syntax.name == "v_permlanex16_b32" ? 16 : 0;
  return [=, result = syntax.operand(0), data = syntax.operand(1), low = syntax.operand(2),
          high = syntax.operand(3)](Wave& wave) {
    const auto values = wave.vectors[data.index];
    const u64 picks = join(low.read(wave), high.read(wave));
    forEachLane(wave.activeLanes(), [&](u32 lane) {
      const u32 from = ((lane & ~15U) ^ otherRow) + bitField(picks, 4 * (lane % 16), 4);
      const bool readable = bitAt(options, 0) || bitAt(wave.activeLanes(), from);
      if (readable || bitAt(options, 1)) result.write(wave, readable ? values[from] : 0, lane);
    });
  };
}

}  // namespace

Action decodeLaneExchange(Syntax& syntax) {
  const std::string& name = syntax.name;
  if (isAmong(name, "ds_permute_b32 ds_bpermute_b32 ds_bpermute_fi_b32")) return decodePermute(syntax);
  if (name == "ds_swizzle_b32") return decodeSwizzle(syntax);
  if (isAmong(name, "v_permlane16_b32 v_permlanex16_b32")) return decodeRowPermute(syntax);
  if (name == "v_permlane64_b32") {
    return [swap = gather(syntax.operand(0), syntax.operand(1), true, [](const Wave&, u32 lane) { return lane ^ 32; })](
               Wave& wave) {
      if (wave.lanes == 64) swap(wave);
    };
  }
  if (name == "v_readfirstlane_b32") {
    return [result = syntax.operand(0), data = syntax.operand(1)](Wave& wave) {
      result.write(wave, data.read(wave, wave.firstActiveLane()));
    };
  }
  if (isAmong(name, "v_readlane_b32 v_writelane_b32")) {
    // One side is a scalar, for which the lane does not matter.
    return [result = syntax.operand(0), data = syntax.operand(1), chosen = syntax.operand(2)](Wave& wave) {
      const u32 lane = chosen.read(wave) % wave.lanes;
      result.write(wave, data.read(wave, lane), lane);
    };
  }
  return {};
}

}  // namespace pka::amd_simulator
