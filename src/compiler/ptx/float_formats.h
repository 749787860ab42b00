// Between the bits of PTX's floats and LLVM's values. A 16-bit float is computed with as a float.
#pragma once

#include "compiler/ptx/instruction.h"

namespace pka::compiler::ptx {

// The order is that of the device library's conversions to half and bfloat.
enum class Rounding { Nearest, TowardZero, Down, Up };
inline constexpr std::string_view kRoundings = "rn rz rm rp";

std::optional<Rounding> takeRounding(Instruction& in, std::string_view choices = kRoundings);
// Calls a function such as __fadd_rd, given its name without the rounding.
Value* callRounded(Instruction& in, std::string_view stem, Rounding rounding, llvm::Type* result,
                   llvm::ArrayRef<Value*> arguments);
// A float that rounds to 16 bits as the exact result would, in any mode: of the exact result's two neighbours it is the
// one whose last bit is set.
Value* callRoundedToOdd(Instruction& in, std::string_view stem, llvm::ArrayRef<Value*> arguments);

// The device library's name for a 16-bit format.
inline const char* formatName(Type type) { return type.kind == Type::Bfloat ? "bfloat" : "half"; }

// With `flushes`, a subnormal number becomes a zero of the same sign.
Value* decode(Instruction& in, Value* bits, Type type, bool flushes);
Value* encode(Instruction& in, Value* value, Type type, bool flushes, Rounding rounding = Rounding::Nearest);

// The modifiers that limit a float result.
class Limits {
 public:
  explicit Limits(Instruction& in) : toUnit_(in.take("sat")), toPositive_(in.take("relu")) {}
  Value* apply(Instruction& in, Value* value) const;

 private:
  bool toUnit_, toPositive_;
};

}  // namespace pka::compiler::ptx
