#include "compiler/host/vector/guess.h"

#include <llvm/IR/IntrinsicInst.h>

#include <span>

#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;

// A clamp or a division is guessed only for numbers whose top bits are zero. Signed and unsigned then mean the same,
// and the result cannot wrap.
constexpr unsigned kZeroBits = 2;

bool isQuotient(const Instruction& instruction) {
  return instruction.getOpcode() == Instruction::UDiv || instruction.getOpcode() == Instruction::SDiv;
}

std::optional<Guess> guessAgainstBound(const Instruction& instruction, PatternLookup patternOf) {
  const bool isSwapped = !instruction.isIntDivRem() && patternOf(instruction.getOperand(0)).isUniform();
  Guess guess{patternOf(instruction.getOperand(isSwapped ? 1 : 0)), isSwapped ? 1U : 0U};
  const Value* bound = instruction.getOperand(1 - guess.operand);
  if (!guess.pattern.isRegular() || !patternOf(bound).isUniform()) return std::nullopt;
  if (instruction.isIntDivRem()) {
    const auto [least, most] = std::ranges::minmax(guess.pattern.offsets);
    const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(bound);
    if (divisor != nullptr && divisor->getSExtValue() <= most - least) return std::nullopt;
    guess.pattern.base.resetAll();
    if (isQuotient(instruction)) guess.pattern.offsets = {};
  }
  guess.pattern.base.One.clearHighBits(kZeroBits);
  guess.pattern.base.Zero.setHighBits(kZeroBits);
  return guess;
}

// Of an index and the value that replaces it at an edge, the index is the one that varies more.
std::optional<Guess> guessChoice(const Instruction& select, PatternLookup patternOf) {
  const auto isRegular = [&](const Value* value) { return patternOf(value).isRegular(); };
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(select.getOperand(0));
  const bool testsIndex = test != nullptr && llvm::all_of(test->operand_values(), isRegular);
  if (!testsIndex && !patternOf(select.getOperand(0)).isUniform()) return std::nullopt;
  const auto rank = [&](unsigned operand) {
    const Pattern side = patternOf(select.getOperand(operand));
    return !side.isRegular() || side.isUniform() ? 0 : side.doubt == Doubt::Guessed ? 2 : 1;
  };
  if (rank(1) == 0 && rank(2) == 0) return std::nullopt;
  // Between equals, as in `x == n ? x - n : x`, the exception usually comes first.
  const unsigned operand = rank(1) > rank(2) ? 1 : 2;
  if (!isRegular(select.getOperand(3 - operand))) return std::nullopt;
  return Guess{patternOf(select.getOperand(operand)), operand};
}

// One group of lanes, by its lowest and highest values.
struct Span {
  Value* lowest;
  Value* highest;
  std::int64_t toFirst;  // from the lowest to the first lane's
};

Span spanOf(WarpBuilder& builder, Value* index, unsigned firstLane, unsigned lanes) {
  const Pattern pattern = builder.patternOf(index).inGroupsOf(lanes);
  const auto [least, most] = std::ranges::minmax(std::span(pattern.offsets).subspan(firstLane, lanes));
  Value* first = builder.CreateFreeze(builder.laneOf(index, firstLane));
  return {builder.addOffset(first, least), builder.addOffset(first, most), -least};
}

// Returns the group's base, and whether it is right.
std::pair<Value*, Value*> checkAgainstBound(WarpBuilder& builder, Instruction& instruction, const Span& span,
                                            Value* bound) {
  if (const auto* clamp = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
    const llvm::CmpInst::Predicate passes = llvm::CmpInst::getNonStrictPredicate(clamp->getPredicate());
    return {builder.addOffset(span.lowest, span.toFirst),
            builder.CreateICmp(passes, clamp->isMin() ? span.highest : span.lowest, bound)};
  }
  Value* rest = builder.CreateURem(span.lowest, bound);
  Value* highestRest = builder.CreateAdd(rest, builder.CreateSub(span.highest, span.lowest));
  const bool isSigned = instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem;
  return {isQuotient(instruction) ? builder.CreateUDiv(span.lowest, bound) : builder.addOffset(rest, span.toFirst),
          isSigned ? builder.CreateICmpSLT(highestRest, bound) : builder.CreateICmpULT(highestRest, bound)};
}

Value* allChoose(WarpBuilder& builder, Value* condition, bool side) {
  if (builder.isUniform(condition)) return builder.CreateICmpEQ(builder.scalarOf(condition), builder.getInt1(side));
  Value* lanes = builder.vectorOf(condition);
  return builder.CreateNot(builder.isAny(builder.activeAnd(side ? builder.CreateNot(lanes) : lanes)));
}

}  // namespace

std::optional<Guess> guessFor(const Instruction& instruction, PatternLookup patternOf) {
  const bool isIndex = instruction.getType()->isIntegerTy(32) || instruction.getType()->isIntegerTy(64);
  const bool isChoice = llvm::isa<llvm::SelectInst>(instruction);
  const bool hasBound = instruction.isIntDivRem() || llvm::isa<llvm::MinMaxIntrinsic>(instruction);
  if (!isIndex || (!isChoice && !hasBound) || patternOfArithmetic(instruction, patternOf).isRegular()) {
    return std::nullopt;
  }
  std::optional<Guess> guess =
      isChoice ? guessChoice(instruction, patternOf) : guessAgainstBound(instruction, patternOf);
  if (guess) guess->pattern.doubt = Doubt::Guessed;
  return guess;
}

void checkGuess(WarpBuilder& builder, Instruction& instruction, const Guess& guess) {
  Value* index = instruction.getOperand(guess.operand);
  const unsigned lanes = builder.patternOf(&instruction).groupLanes;
  const bool isChoice = llvm::isa<llvm::SelectInst>(instruction);
  Value* isRight = builder.validityOf(index);
  const auto require = [&](Value* condition) { isRight = builder.CreateAnd(builder.CreateFreeze(condition), isRight); };
  if (isChoice) require(allChoose(builder, instruction.getOperand(0), guess.operand == 1));
  Values bases;
  for (unsigned first = 0; first < kWarpSize; first += lanes) {
    if (isChoice) {
      bases.push_back(builder.laneOf(index, first));
      continue;
    }
    const Span span = spanOf(builder, index, first, lanes);
    const auto [base, holds] =
        checkAgainstBound(builder, instruction, span, builder.scalarOf(instruction.getOperand(1 - guess.operand)));
    bases.push_back(base);
    require(holds);
    const unsigned lowBits = index->getType()->getIntegerBitWidth() - kZeroBits;
    require(builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(span.lowest, span.highest), lowBits)));
  }
  builder.setBases(&instruction, std::move(bases), isRight);
}

}  // namespace pka::compiler::host
