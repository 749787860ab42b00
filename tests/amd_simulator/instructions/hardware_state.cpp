// Instructions that read clocks, use the hardware's own registers, send messages, or choose a register by its number.
#include "amd_simulator/driver/events.h"
#include "amd_simulator/instructions/families.h"

namespace pka::amd_simulator {
namespace {

enum HardwareRegister : u32 {
  kMode = 1,
  kPlaceOnChip = 4,
  kWindowBases = 15,
  kScratchBaseLow = 20,  // on gfx942, the number of the chiplet
  kScratchBaseHigh = 21,
  kPlaceOnChip1 = 23,
  kCyclesLow = 29,
  kCyclesHigh = 30,
};
enum Message : u32 { kInterrupt = 1, kReleaseRegisters = 3, kGetRealTime = 131 };

// The operand hwreg(register, shift, bits).
struct RegisterField {
  explicit RegisterField(u16 code) : id(bitField(code, 0, 6)), shift(bitField(code, 6, 5)), bits((code >> 11) + 1) {}
  u32 id, shift, bits;
};

u64 cycles() { return 2 * nanoseconds(); }

u64 readRegister(const Wave& wave, u32 id, u32 generation) {
  switch (id) {
    case kMode:
      return wave.mode;
    case kPlaceOnChip:
    case kPlaceOnChip1:
    case kScratchBaseLow:
    case kScratchBaseHigh:
      return 0;
    case kWindowBases:
      return kLdsWindow >> 32 | kScratchWindow >> 48;
    case kCyclesLow:
      return cycles() & lowBits(generation >= 12 ? 32 : 20);
    case kCyclesHigh:
      return cycles() >> 32;
    default:
      throw KernelError("this register is not modelled");
  }
}

Action setMode(u32 shift, u32 bits, const Operand& value) {
  return [=](Wave& wave) {
    wave.mode = (wave.mode & ~(lowBits(bits) << shift)) | (value.read(wave) & lowBits(bits)) << shift;
  };
}

Action readClock(const Operand& result, u64 (*clock)()) {
  return [=](Wave& wave) { result.write(wave, clock()); };
}

// s_movrels, v_movreld and their kin add M0 to the number of the source's register, the result's, or both.
Action decodeIndexedMove(const Syntax& syntax) {
  const Type type = syntax.name.ends_with("_b64") ? kDoubleWord : kWord;
  const bool indexesSource = syntax.name.find("rels") != std::string::npos;
  const bool indexesResult = syntax.name.find("d_b") != std::string::npos;
  return [=, firstResult = syntax.operand(0, type), firstSource = syntax.operand(1, type)](Wave& wave) {
    const Operand result = indexesResult ? firstResult.plus(wave.scalars[kM0]) : firstResult;
    const Operand source = indexesSource ? firstSource.plus(wave.scalars[kM0]) : firstSource;
    forEachLane(result.kind == Operand::kVector ? wave.activeLanes() : 1,
                [&](u32 lane) { result.write(wave, source.read(wave, lane), lane); });
  };
}

}  // namespace

Action decodeHardwareState(Syntax& syntax) {
  const std::string& name = syntax.name;
  const u16 code = syntax.lowBitsOfCode;
  const RegisterField field(code);
  if (name == "s_memtime") return readClock(syntax.operand(0, kDoubleWord), cycles);
  if (name == "s_memrealtime") return readClock(syntax.operand(0, kDoubleWord), realTimeTicks);
  if (name.starts_with("s_sendmsg_rtn") && (code & 0xff) == kGetRealTime) {
    return readClock(syntax.operand(0, name.ends_with("_b64") ? kDoubleWord : kWord), realTimeTicks);
  }
  if (name == "s_sendmsg" && code == kInterrupt) return [](Wave& wave) { interrupt(wave.scalars[kM0], 8); };
  if (name == "s_sendmsg" && code == kReleaseRegisters) return [](Wave&) {};

  if (name == "s_getreg_b32") {
    return [field, result = syntax.operand(0), generation = syntax.generation](Wave& wave) {
      result.write(wave, bitField(readRegister(wave, field.id, generation), field.shift, field.bits));
    };
  }
  if (isAmong(name, "s_setreg_b32 s_setreg_imm32_b32")) {
    if (field.id == kMode) return setMode(field.shift, field.bits, syntax.operand(1));
    if (field.id == kScratchBaseLow || field.id == kScratchBaseHigh) return [](Wave&) {};
  }
  if (name == "s_round_mode") return setMode(0, 4, syntax.operand(0));
  if (name == "s_denorm_mode") return setMode(4, 4, syntax.operand(0));

  if (name == "s_set_gpr_idx_on") {
    return [index = syntax.operand(0), operands = bitField(code, 8, 4)](Wave& wave) {
      wave.scalars[kM0] = (wave.scalars[kM0] & ~0xf0ffU) | operands << 12 | bitField(index.read(wave), 0, 8);
      wave.indexedOperands = operands;
    };
  }
  if (name == "s_set_gpr_idx_off") return [](Wave& wave) { wave.indexedOperands = 0; };
  if (isAmong(name,
              "s_movrels_b32 s_movrels_b64 s_movreld_b32 s_movreld_b64 v_movrels_b32 v_movreld_b32 v_movrelsd_b32")) {
    return decodeIndexedMove(syntax);
  }
  return {};
}

}  // namespace pka::amd_simulator
