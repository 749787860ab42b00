// A register or a constant that an instruction names.
#pragma once

#include <string_view>

#include "amd_simulator/processor/wave.h"

namespace pka::amd_simulator {

// What an instruction takes an operand for.
struct Type {
  enum Kind : u8 { kNothing, kUnsigned, kSigned, kReal, kTwoHalves, kMaskBit, kLaneIndex };
  Kind kind = kNothing;
  u8 bits = 0;

  bool operator==(const Type&) const = default;
};

constexpr Type kWord{Type::kUnsigned, 32};
constexpr Type kDoubleWord{Type::kUnsigned, 64};

// A part of a register. With no bits, it is the whole register.
struct Part {
  u8 shift = 0;
  u8 bits = 0;
};

constexpr Part halfOfRegister(bool high) { return {static_cast<u8>(high ? 16 : 0), 16}; }

constexpr u32 withPart(u32 whole, Part part, u64 value) {
  return (whole & ~(lowBits(part.bits) << part.shift)) | (value & lowBits(part.bits)) << part.shift;
}

struct Operand {
  // "null" and "off" are kAbsent: they read as zero, and what is written to them is lost.
  enum Kind : u8 { kAbsent, kConstant, kScalar, kVector };

  // Parses LLVM's spelling. The type decides which bits a constant stands for. Throws KernelError.
  static Operand parse(std::string_view text, Type type);
  static Operand scalar(u32 index, Type type) { return {.kind = kScalar, .type = type, .index = index}; }

  Kind kind = kAbsent;
  Type type;
  Part part;
  bool signExtends = false;
  bool absolute = false;
  bool negated = false;
  u32 index = 0;
  u64 constant = 0;

  // The register that lies `count` further on. A GPU ignores one that is out of range.
  Operand plus(u32 count) const {
    Operand moved = *this;
    moved.index += count;
    if (u64{index} + count >= (kind == kVector ? kFirstAccumulator : kVcc)) moved.kind = kAbsent;
    return moved;
  }

  // These two take the register whole, and ignore the part and the modifiers.
  u64 read(const Wave& wave, u32 lane = 0) const {
    const bool wide = type.bits == 64;
    if (kind == kVector) return join(wave.vectors[index][lane], wide ? wave.vectors[index + 1][lane] : 0);
    return kind == kScalar ? join(wave.scalars[index], wide ? wave.scalars[index + 1] : 0) : constant;
  }
  void write(Wave& wave, u64 value, u32 lane = 0) const {
    if (kind != kVector && kind != kScalar) return;
    for (u32 word = index; word < index + (type.bits == 64 ? 2 : 1); ++word, value >>= 32) {
      (kind == kVector ? wave.vectors[word][lane] : wave.scalars[word]) = value;
    }
  }
};

// Parses a decimal or hexadecimal integer, which may be negative. Throws KernelError.
u64 parseInteger(std::string_view text);

}  // namespace pka::amd_simulator
