// How a value differs from lane to lane.
//
// Most indices and addresses are *regular*: each lane's value is a base plus an offset that is known when the kernel is
// compiled. Only the base is computed, as a scalar, and a load from such an address is one plain load instead of a
// gather. Where a warp spans rows, as in `y * width + x`, each group of 8 or 16 lanes has a base of its own.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/KnownBits.h>

#include <array>
#include <cstdint>

#include "compiler/ir/compilation.h"

namespace llvm {
class Instruction;
class Type;
class Value;
}  // namespace llvm

namespace pka::compiler::host {

using Offsets = std::array<std::int64_t, kWarpSize>;

inline constexpr unsigned kSmallestGroup = 8;

// Why a pattern has to be checked when the kernel runs. Each reason includes those before it.
enum class Doubt {
  None,
  // The value comes from a 32-bit index that was extended, and the index may wrap around from one lane to the next. The
  // low 32 bits follow the pattern even then.
  MayWrap,
  Guessed,  // as guess.h describes
};

struct Pattern {
  // Unseen is what the analysis assumes until it gets to the value.
  enum class Kind { Unseen, Regular, Varying };

  Kind kind = Kind::Unseen;
  unsigned groupLanes = kWarpSize;
  Offsets offsets{};     // from the first lane of the group, whose value is the base even if the lane is idle
  llvm::KnownBits base;  // what holds for all groups' bases
  Doubt doubt = Doubt::None;

  static Pattern uniform(const llvm::Type* type);
  static Pattern varying() { return {.kind = Kind::Varying}; }

  [[nodiscard]] bool isRegular() const { return kind == Kind::Regular; }
  [[nodiscard]] bool isUniform() const { return isRegular() && groupLanes == kWarpSize && isFlat() && !isDoubtful(); }
  [[nodiscard]] bool isDoubtful() const { return doubt != Doubt::None; }
  // Whether all lanes of a group have the same value.
  [[nodiscard]] bool isFlat() const { return offsets == Offsets{}; }
  [[nodiscard]] unsigned groups() const { return kWarpSize / groupLanes; }
  // The same values, in groups of this smaller size.
  [[nodiscard]] Pattern inGroupsOf(unsigned lanes) const;
  // Whether adding the offsets to a base is sure not to overflow.
  [[nodiscard]] bool cannotWrap(bool isSigned) const;

  bool operator==(const Pattern& other) const;
};

// What is true of a value that has either pattern.
Pattern merge(const Pattern& one, const Pattern& other);

using PatternLookup = llvm::function_ref<Pattern(const llvm::Value*)>;

// The pattern of an instruction that only computes.
Pattern patternOfArithmetic(const llvm::Instruction& instruction, PatternLookup patternOf);

// Whether extending this integer keeps its lanes' offsets. That is so if it cannot wrap, or if it is a sum or product
// that may not overflow, of values that extend exactly. The extended base is then computed from those.
bool extendsExactly(const llvm::Value* value, bool isSigned, PatternLookup patternOf);

// Whether a sext or a zext is best read as signed. A zext of a value that is not negative is both.
bool isSignedExtension(const llvm::Instruction& extension, PatternLookup patternOf);

// An `or` of values with no bits in common counts as an `add`.
unsigned arithmeticOpcode(const llvm::Instruction& instruction);

}  // namespace pka::compiler::host
