#include "compiler/host/vector/pattern.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <algorithm>
#include <optional>

namespace pka::compiler::host {
namespace {

using llvm::APInt;
using llvm::Instruction;
using llvm::KnownBits;

// Small enough that the product of two cannot overflow, and that an offset fits a 32-bit index.
constexpr std::int64_t kLargestOffset = 1 << 28;

unsigned bitsOf(const llvm::Type* type) { return type->isIntegerTy() ? type->getIntegerBitWidth() : 64; }
bool isSmall(std::int64_t number) { return number >= -kLargestOffset && number <= kLargestOffset; }

KnownBits plus(const KnownBits& bits, std::int64_t number) {
  return KnownBits::add(bits, KnownBits::makeConstant(APInt(64, number, true).sextOrTrunc(bits.getBitWidth())));
}

std::optional<std::int64_t> smallConstant(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  if (constant == nullptr || constant->getBitWidth() > 64 || !isSmall(constant->getSExtValue())) return std::nullopt;
  return constant->getSExtValue();
}

// What a `mul` or a `shl` multiplies by, if that is a small constant.
std::optional<std::int64_t> factorOf(const Instruction& instruction) {
  const std::optional<std::int64_t> operand = smallConstant(instruction.getOperand(1));
  if (!operand || instruction.getOpcode() == Instruction::Mul) return operand;
  return *operand >= 0 && *operand <= 28 ? std::optional(std::int64_t{1} << *operand) : std::nullopt;
}

KnownBits knownBitsOf(const Instruction& instruction, llvm::ArrayRef<Pattern> operands) {
  const unsigned bits = bitsOf(instruction.getType());
  if (!instruction.getType()->isIntegerTy() || operands.empty()) return {bits};
  const KnownBits& left = operands.front().base;
  const KnownBits& right = operands.back().base;
  switch (arithmeticOpcode(instruction)) {
    case Instruction::Add:
      return KnownBits::add(left, right);
    case Instruction::Sub:
      return KnownBits::sub(left, right);
    case Instruction::Mul:
      return KnownBits::mul(left, right);
    case Instruction::And:
      return left & right;
    case Instruction::Or:
      return left | right;
    case Instruction::Xor:
      return left ^ right;
    case Instruction::Shl:
      return KnownBits::shl(left, right);
    case Instruction::LShr:
      return KnownBits::lshr(left, right);
    case Instruction::AShr:
      return KnownBits::ashr(left, right);
    case Instruction::Trunc:
      return left.trunc(bits);
    case Instruction::ZExt:
      return left.zext(bits);
    case Instruction::SExt:
      return left.sext(bits);
    case Instruction::Select:
      return operands[1].base.intersectWith(right);
    default:
      return {bits};
  }
}

// The low bits of each lane's value, if the base's are known and no offset carries out of them.
struct LowBits {
  unsigned count;
  Offsets values;
  bool carries;
};

LowBits lowBitsOf(const Pattern& pattern, unsigned most = 30) {
  LowBits low{std::min((pattern.base.Zero | pattern.base.One).countr_one(), most), {}, false};
  const std::int64_t end = std::int64_t{1} << low.count;
  const std::int64_t start = static_cast<std::int64_t>(pattern.base.One.getZExtValue()) & (end - 1);
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const std::int64_t value = start + pattern.offsets[lane];
    low.carries |= value < 0 || value >= end;
    low.values[lane] = value & (end - 1);
  }
  return low;
}

// A bit operation with a constant works on the known low bits and on the rest separately.
std::optional<Offsets> offsetsOfBitOperation(const Instruction& instruction, const Pattern& operand) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  if (constant == nullptr) return std::nullopt;
  const std::uint64_t bits = constant->getZExtValue();
  const LowBits low = lowBitsOf(operand, std::min(30U, constant->getBitWidth() - 1));
  const bool dropsCarry = instruction.getOpcode() == Instruction::And && bits >> low.count == 0;
  if ((low.carries && !dropsCarry) || (instruction.isShift() && bits >= 64)) return std::nullopt;
  const auto apply = [&](std::uint64_t value) {
    if (instruction.isShift()) return value >> bits;
    if (instruction.getOpcode() == Instruction::And) return value & bits;
    return instruction.getOpcode() == Instruction::Or ? value | bits : value ^ bits;
  };
  Offsets offsets;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    offsets[lane] =
        static_cast<std::int64_t>(apply(low.values[lane]) - apply(low.values[lane - lane % operand.groupLanes]));
  }
  return offsets;
}

// All lanes of an aligned group lie on the same side of an aligned bound, as in `threadIdx.x < 64`.
bool comparesAlike(llvm::CmpInst::Predicate predicate, const Pattern& value, const Pattern& bound) {
  if (!bound.isUniform() || llvm::ICmpInst::isEquality(predicate)) return false;
  const bool boundIsFirstOfNext = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate);
  const unsigned aligned = boundIsFirstOfNext ? bound.base.countMinTrailingZeros() : bound.base.countMinTrailingOnes();
  return !lowBitsOf(value, std::min({aligned, 30U, value.base.getBitWidth() - 1})).carries;
}

void addScaled(Offsets& sum, const Offsets& offsets, std::int64_t factor) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) sum[lane] += offsets[lane] * factor;
}

std::optional<Offsets> offsetsOfAddress(const llvm::GetElementPtrInst& address, unsigned groupLanes,
                                        PatternLookup patternOf) {
  llvm::SmallMapVector<llvm::Value*, APInt, 4> indices;
  APInt constant(64, 0);
  if (!address.collectOffset(address.getDataLayout(), 64, indices, constant)) return std::nullopt;
  Offsets offsets = patternOf(address.getPointerOperand()).inGroupsOf(groupLanes).offsets;
  for (const auto& [index, scale] : indices) {
    const Pattern pattern = patternOf(index).inGroupsOf(groupLanes);
    if (pattern.isFlat()) continue;
    if (!index->getType()->isIntegerTy(64) || !isSmall(scale.getSExtValue())) return std::nullopt;
    addScaled(offsets, pattern.offsets, scale.getSExtValue());
  }
  return offsets;
}

// For the operations whose offsets do not depend on the bases.
std::optional<Offsets> offsetsOfLinear(const Instruction& instruction, llvm::ArrayRef<Pattern> operands,
                                       PatternLookup patternOf) {
  Offsets offsets = operands[0].offsets;
  switch (const unsigned opcode = arithmeticOpcode(instruction)) {
    case Instruction::Add:
    case Instruction::Sub:
      addScaled(offsets, operands[1].offsets, opcode == Instruction::Add ? 1 : -1);
      return offsets;
    case Instruction::Mul:
    case Instruction::Shl:
      if (!factorOf(instruction)) return std::nullopt;
      addScaled(offsets, operands[0].offsets, *factorOf(instruction) - 1);
      return offsets;
    case Instruction::GetElementPtr:
      return offsetsOfAddress(llvm::cast<llvm::GetElementPtrInst>(instruction), operands[0].groupLanes, patternOf);
    case Instruction::Select:
      return operands[1].offsets == operands[2].offsets ? std::optional(operands[1].offsets) : std::nullopt;
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return operands[0].base.getBitWidth() == 64 ? std::optional(offsets) : std::nullopt;
    case Instruction::Trunc:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze:
      return offsets;
    default:
      return std::nullopt;
  }
}

// Whether it is harmless to compute this for a group whose lanes are all idle.
bool isSafeForIdleGroups(const Instruction& instruction, PatternLookup patternOf) {
  // defineArithmetic has seen to it that no thread divides by 0, or by -1.
  if (instruction.isIntDivRem()) return patternOf(instruction.getOperand(1)).isUniform();
  return llvm::isa<llvm::BinaryOperator, llvm::MinMaxIntrinsic>(instruction);
}

Pattern patternOfExtension(const Instruction& extension, Pattern pattern, PatternLookup patternOf) {
  const llvm::Value* narrow = extension.getOperand(0);
  const bool isSigned = isSignedExtension(extension, patternOf);
  const unsigned bits = bitsOf(extension.getType());
  if (pattern.cannotWrap(isSigned)) {
    pattern.base = isSigned ? pattern.base.sext(bits) : pattern.base.zext(bits);
    return pattern;
  }
  if (!extendsExactly(narrow, isSigned, patternOf)) {
    if (!narrow->getType()->isIntegerTy(32)) return Pattern::varying();
    pattern.doubt = std::max(pattern.doubt, Doubt::MayWrap);
  }
  pattern.base = pattern.base.anyext(bits);
  return pattern;
}

Pattern patternInGroups(const Instruction& instruction, llvm::ArrayRef<Pattern> operands, PatternLookup patternOf) {
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction))
    return patternOfExtension(instruction, operands[0], patternOf);
  Doubt doubt = std::ranges::max(operands, {}, &Pattern::doubt).doubt;
  std::optional<Offsets> offsets = offsetsOfLinear(instruction, operands, patternOf);
  if (!offsets) {
    if (doubt == Doubt::MayWrap) doubt = Doubt::Guessed;
    if (llvm::all_of(operands, std::mem_fn(&Pattern::isFlat))) {
      if (isSafeForIdleGroups(instruction, patternOf)) offsets = Offsets{};
    } else if (instruction.isBitwiseLogicOp() ||
               (instruction.isShift() && instruction.getOpcode() != Instruction::Shl)) {
      offsets = offsetsOfBitOperation(instruction, operands[0]);
    }
  }
  if (!offsets || !llvm::all_of(*offsets, isSmall)) return Pattern::varying();
  return {Pattern::Kind::Regular, operands[0].groupLanes, *offsets, knownBitsOf(instruction, operands), doubt};
}

bool canBeRegular(const llvm::Type* type) {
  return type->isPointerTy() || (type->isIntegerTy() && bitsOf(type) >= 8 && bitsOf(type) <= 64);
}

bool extendsExactly(const llvm::Value* value, bool isSigned, PatternLookup patternOf, int depth) {
  const Pattern pattern = patternOf(value);
  if (!pattern.isRegular()) return false;
  if (pattern.cannotWrap(isSigned)) return true;
  const auto* instruction = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (instruction == nullptr || depth == 0) return false;
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    if (!(isSigned ? instruction->hasNoSignedWrap() : instruction->hasNoUnsignedWrap())) return false;
    const bool isProduct = instruction->getOpcode() == Instruction::Mul || instruction->isShift();
    if (isProduct && factorOf(*instruction).value_or(0) <= 0) return false;
  } else if (arithmeticOpcode(*instruction) != Instruction::Add) {
    return false;
  }
  return llvm::all_of(instruction->operand_values(), [&](const llvm::Value* operand) {
    return extendsExactly(operand, isSigned, patternOf, depth - 1);
  });
}

}  // namespace

Pattern Pattern::uniform(const llvm::Type* type) { return {.kind = Kind::Regular, .base = KnownBits(bitsOf(type))}; }

Pattern Pattern::inGroupsOf(unsigned lanes) const {
  if (lanes == groupLanes) return *this;
  Pattern split = *this;
  split.groupLanes = lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    split.offsets[lane] -= offsets[lane - lane % lanes];
    if (lane % lanes == 0 && offsets[lane] != 0) split.base = split.base.intersectWith(plus(base, offsets[lane]));
  }
  return split;
}

bool Pattern::cannotWrap(bool isSigned) const {
  if (isFlat()) return true;
  const auto [least, most] = std::ranges::minmax(offsets);
  const auto fits = [&](const APInt& bound, std::int64_t offset) {
    const APInt sum = (isSigned ? bound.sext(128) : bound.zext(128)) + APInt(128, offset, true);
    return isSigned ? sum.isSignedIntN(bound.getBitWidth()) : sum.isIntN(bound.getBitWidth());
  };
  return fits(isSigned ? base.getSignedMinValue() : base.getMinValue(), least) &&
         fits(isSigned ? base.getSignedMaxValue() : base.getMaxValue(), most);
}

bool Pattern::operator==(const Pattern& other) const {
  return kind == other.kind && (!isRegular() || (groupLanes == other.groupLanes && offsets == other.offsets &&
                                                 base == other.base && doubt == other.doubt));
}

Pattern merge(const Pattern& one, const Pattern& other) {
  if (one.kind == Pattern::Kind::Unseen || other.kind == Pattern::Kind::Varying) return other;
  if (other.kind == Pattern::Kind::Unseen || one.kind == Pattern::Kind::Varying) return one;
  for (unsigned lanes = std::min(one.groupLanes, other.groupLanes); lanes >= kSmallestGroup; lanes /= 2) {
    Pattern merged = one.inGroupsOf(lanes);
    const Pattern second = other.inGroupsOf(lanes);
    if (merged.offsets != second.offsets) continue;
    merged.base = merged.base.intersectWith(second.base);
    merged.doubt = std::max(merged.doubt, second.doubt);
    return merged;
  }
  return Pattern::varying();
}

Pattern patternOfArithmetic(const Instruction& instruction, PatternLookup patternOf) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::SmallVector<Pattern, 3> operands;
  for (const llvm::Use& operand : call != nullptr ? call->args() : instruction.operands()) {
    operands.push_back(patternOf(operand));
  }
  if (!llvm::all_of(operands, std::mem_fn(&Pattern::isRegular))) return Pattern::varying();
  Pattern uniform = Pattern::uniform(instruction.getType());
  if (llvm::all_of(operands, std::mem_fn(&Pattern::isUniform))) {
    uniform.base = knownBitsOf(instruction, operands);
    return uniform;
  }
  const unsigned widest = std::ranges::min(operands, {}, &Pattern::groupLanes).groupLanes;
  if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
    if (widest != kWarpSize || operands[0].isDoubtful() || operands[1].isDoubtful()) return Pattern::varying();
    const bool isAlike = comparesAlike(comparison->getPredicate(), operands[0], operands[1]) ||
                         comparesAlike(comparison->getSwappedPredicate(), operands[1], operands[0]);
    return isAlike ? uniform : Pattern::varying();
  }
  if (!canBeRegular(instruction.getType())) return Pattern::varying();
  for (unsigned lanes = widest; lanes >= kSmallestGroup; lanes /= 2) {
    for (Pattern& operand : operands) operand = operand.inGroupsOf(lanes);
    if (Pattern pattern = patternInGroups(instruction, operands, patternOf); pattern.isRegular()) return pattern;
    // An extension's base is computed from the operand's own groups.
    if (instruction.isCast()) break;
  }
  return Pattern::varying();
}

bool extendsExactly(const llvm::Value* value, bool isSigned, PatternLookup patternOf) {
  constexpr int kDeepest = 5;
  return extendsExactly(value, isSigned, patternOf, kDeepest);
}

bool isSignedExtension(const Instruction& extension, PatternLookup patternOf) {
  return llvm::isa<llvm::SExtInst>(extension) ||
         (extension.hasNonNeg() && !extendsExactly(extension.getOperand(0), false, patternOf));
}

unsigned arithmeticOpcode(const Instruction& instruction) {
  const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
  return either != nullptr && either->isDisjoint() ? unsigned{Instruction::Add} : instruction.getOpcode();
}

}  // namespace pka::compiler::host
