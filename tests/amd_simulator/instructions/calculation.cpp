#include "amd_simulator/instructions/calculation.h"

#include <cfenv>
#include <numeric>

namespace pka::amd_simulator {
namespace {

constexpr Type kFloat = kTypeOf<f32>;
// Bits of the MODE register.
constexpr u32 kReadsSubnormalFloats = 4;
constexpr u32 kWritesSubnormalFloats = 5;

template <typename Change>
void changeEach(std::span<u64> values, Change change) {
  for (u64& value : values) value = change(value);
}

void flushSubnormals(std::span<u64> values) {
  changeEach(values, [](u64 bits) { return toBits(flushSubnormal(fromBits<f32>(bits))); });
}

void read(const Wave& wave, const Operand& source, std::span<u64> values) {
  if (source.type.kind == Type::kLaneIndex) {
    std::iota(values.begin(), values.end(), 0);
  } else if (source.type.kind == Type::kMaskBit) {
    const u64 mask = source.read(wave);
    for (u32 lane = 0; lane < values.size(); ++lane) values[lane] = mask >> lane & 1;
  } else if (source.kind != Operand::kVector) {
    std::fill(values.begin(), values.end(), source.read(wave));
  } else {
    std::copy_n(wave.vectors[source.index].begin(), values.size(), values.begin());
    if (source.type.bits != 64) return;
    for (u32 lane = 0; lane < values.size(); ++lane) values[lane] |= join(0, wave.vectors[source.index + 1][lane]);
  }
}

void applyModifiers(const Wave& wave, const Operand& source, Type wanted, std::span<u64> values) {
  const Part part = source.part;
  if (part.bits != 0) changeEach(values, [part](u64 bits) { return bitField(bits, part.shift, part.bits); });
  if (part.bits != 0 && source.signExtends)
    changeEach(values, [part](u64 bits) { return signExtend(bits, part.bits); });
  if (source.absolute || source.negated) {
    const u64 sign = u64{1} << (source.type.bits - 1);
    changeEach(values, [cleared = source.absolute ? sign : 0, flipped = source.negated ? sign : 0](u64 bits) {
      return (bits & ~cleared) ^ flipped;
    });
  }
  if (wanted != kFloat) return;
  if (source.type != kFloat) changeEach(values, [](u64 bits) { return toBits<f32>(fromBits<f16>(bits)); });
  if (!bitAt(wave.mode, kReadsSubnormalFloats)) flushSubnormals(values);
}

template <typename T>
void scaleAndClamp(std::span<u64> values, f64 scale, bool clamps) {
  changeEach(values, [=](u64 bits) {
    const f64 value = static_cast<f64>(fromBits<T>(bits)) * scale;
    return toBits(static_cast<T>(!clamps ? value : value > 0 ? std::min(value, 1.0) : 0));
  });
}

void finishResults(const Calculation& calculation, const Wave& wave, std::span<u64> values) {
  const Type type = calculation.operation->result;
  if (calculation.operation->isExact) {
    const auto most = static_cast<i64>(lowBits(type.kind == Type::kSigned ? type.bits - 1 : type.bits));
    const i64 least = type.kind == Type::kSigned ? -most - 1 : 0;
    if (calculation.clamps) changeEach(values, [=](u64 bits) { return std::clamp(fromBits<i64>(bits), least, most); });
    if (type.bits == 16) changeEach(values, [](u64 bits) { return bits & 0xffff; });
  } else if (calculation.clamps || calculation.scale != 1) {
    const auto change = type.bits == 16   ? scaleAndClamp<f16>
                        : type.bits == 32 ? scaleAndClamp<f32>
                                          : scaleAndClamp<f64>;
    change(values, calculation.scale, calculation.clamps);
  }
  if (type == kFloat && !bitAt(wave.mode, kWritesSubnormalFloats)) flushSubnormals(values);
}

int roundingFor(Type type, u32 mode) {
  constexpr int kRoundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  return kRoundings[type.kind == Type::kReal ? bitField(mode, type == kFloat ? 0 : 2, 2) : 0];
}

// After s_set_gpr_idx_on.
Calculation withIndexedRegisters(Calculation calculation, const Wave& wave) {
  for (u32 i = 0; i < 4; ++i) {
    Operand& operand = i < 3 ? calculation.sources[i] : calculation.result;
    if (bitAt(wave.indexedOperands, i) && operand.kind == Operand::kVector) {
      operand = operand.plus(bitField(wave.scalars[kM0], 0, 8));
    }
  }
  return calculation;
}

}  // namespace

void Calculation::compute(const Wave& wave, Results& results) const {
  results.lanes = isScalar ? 1 : wave.activeLanes();
  const size_t count = pattern ? wave.lanes : std::bit_width(results.lanes);
  std::array<Lanes, 3> inputs;
  for (u32 i = 0; i < 3 && operation->sources[i].kind != Type::kNothing; ++i) {
    const std::span values(inputs[i].data(), count);
    read(wave, sources[i], values);
    if (i == 0 && pattern) results.lanes = pattern->apply(inputs[0], wave);
    applyModifiers(wave, sources[i], operation->sources[i], values);
  }
  const std::span values(results.values.data(), count);
  if (results.lanes != lowBits(count)) std::fill(values.begin(), values.end(), 0);
  const int rounding = roundingFor(operation->result, wave.mode);
  if (rounding != FE_TONEAREST) std::fesetround(rounding);
  results.flags = operation->apply(inputs, results.values, results.lanes);
  if (rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
  finishResults(*this, wave, values);
}

void Calculation::store(Wave& wave, const Results& results) const {
  if (result.kind != Operand::kVector) {
    result.write(wave, results.values[0]);
  } else if (result.part.bits != 0) {
    auto& words = wave.vectors[result.index];
    forEachLane(results.lanes, [&](u32 lane) {
      words[lane] = withPart(keepsRest ? words[lane] : 0, result.part, results.values[lane]);
    });
  } else {
    for (u32 word = 0; word < (result.type.bits == 64 ? 2 : 1); ++word) {
      auto& words = wave.vectors[result.index + word];
      const auto storeLane = [&](u32 lane) { words[lane] = results.values[lane] >> 32 * word; };
      const u32 unbroken = std::countr_one(results.lanes);  // These lanes make a loop that can be vectorised.
      for (u32 lane = 0; lane < unbroken; ++lane) storeLane(lane);
      forEachLane(results.lanes & ~lowBits(unbroken), storeLane);
    }
  }
  if (flags.kind == Operand::kScalar) wave.setMask(flags.index, results.flags);
  if (flagsBecomeActiveLanes) wave.setMask(kExec, results.flags);
}

void Calculation::run(Wave& wave) const {
  const auto runAs = [&wave](const Calculation& calculation) {
    Results results;
    calculation.compute(wave, results);
    calculation.store(wave, results);
  };
  wave.indexedOperands == 0 ? runAs(*this) : runAs(withIndexedRegisters(*this, wave));
}

}  // namespace pka::amd_simulator
