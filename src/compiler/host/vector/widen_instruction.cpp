// Chooses the cheapest form for one instruction: once for the warp, once for each group of lanes, as a vector, or lane
// by lane.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/guess.h"
#include "compiler/host/vector/prefetch.h"
#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;

auto inputsOf(Instruction& instruction) {
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return Values(call != nullptr ? call->args() : instruction.operands());
}

// These say things about one thread's values and memory, which do not hold for a warp's.
bool isOnlyAHint(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->isAssumeLikeIntrinsic() && call->getType()->isVoidTy();
}

// One lane of a value that extendsExactly, in the wider type. For a pattern that may wrap, it takes the value as it is.
Value* extendedLane(WarpBuilder& builder, Value* narrow, unsigned lane, llvm::Type* type, bool isSigned) {
  const Pattern pattern = builder.patternOf(narrow);
  if (pattern.cannotWrap(isSigned) || !extendsExactly(narrow, isSigned, builder.divergence.lookup())) {
    Value* base = builder.CreateIntCast(builder.basesOf(narrow)[lane / pattern.groupLanes], type, isSigned);
    return builder.addOffset(base, pattern.offsets[lane]);
  }
  const auto& operation = *llvm::cast<Instruction>(narrow);
  Value* left = extendedLane(builder, operation.getOperand(0), lane, type, isSigned);
  Value* right = extendedLane(builder, operation.getOperand(1), lane, type, isSigned);
  return builder.CreateBinOp(static_cast<Instruction::BinaryOps>(arithmeticOpcode(operation)), left, right);
}

// Whether no lane's offset takes a 32-bit index past either end of its range.
Value* checkNoWrap(WarpBuilder& builder, Value* index, bool isSigned) {
  const auto [least, most] = std::ranges::minmax(builder.patternOf(index).offsets);
  const std::uint32_t lowest = (isSigned ? 1U << 31 : 0) - least;
  Value* holds = builder.getTrue();
  for (Value* base : builder.basesOf(index)) {
    Value* above = builder.CreateSub(builder.CreateFreeze(base), builder.getInt32(lowest));
    holds = builder.CreateAnd(builder.CreateICmpULE(above, builder.getInt32(UINT32_MAX - (most - least))), holds);
  }
  return holds;
}

void computeBases(WarpBuilder& builder, Instruction& instruction, const Pattern& pattern) {
  const Values inputs = inputsOf(instruction);
  const bool isExtension = llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction);
  const bool isSigned = isExtension && isSignedExtension(instruction, builder.divergence.lookup());
  const bool isSameForAll = llvm::all_of(inputs, [&](const Value* input) { return builder.isUniform(input); });
  Values bases;
  for (unsigned lane = 0; lane < kWarpSize; lane += pattern.groupLanes) {
    if (isExtension) {
      bases.push_back(extendedLane(builder, inputs[0], lane, instruction.getType(), isSigned));
      continue;
    }
    const auto operands = llvm::map_to_vector(inputs, [&](Value* input) { return builder.laneOf(input, lane); });
    if (arithmeticOpcode(instruction) == Instruction::Add && !isSameForAll) {
      bases.push_back(builder.CreateAdd(operands[0], operands[1]));
      continue;
    }
    Instruction* copy = builder.insertCopy(instruction, operands);
    // An idle lane's value may overflow where no thread's does.
    if (!isSameForAll) copy->dropPoisonGeneratingAnnotations();
    bases.push_back(builder.foldConstant(copy));
  }
  Value* isValid = builder.getTrue();
  if (isExtension && !extendsExactly(inputs[0], isSigned, builder.divergence.lookup())) {
    isValid = checkNoWrap(builder, inputs[0], isSigned);
  }
  for (const Value* input : inputs) {
    if (builder.patternOf(input).isDoubtful()) isValid = builder.CreateAnd(builder.validityOf(input), isValid);
  }
  builder.setBases(&instruction, std::move(bases), isValid);
}

// A guessed value also gets its vector, for the warps in which the guess is wrong. The optimiser moves that to where it
// is used. Making it anew at each use could repeat a long computation very many times.
void widenRegular(WarpBuilder& builder, Instruction& instruction, const Pattern& pattern) {
  const bool isGuessed = pattern.doubt == Doubt::Guessed;
  if (const std::optional<Guess> guess =
          isGuessed ? guessFor(instruction, builder.divergence.lookup()) : std::nullopt) {
    checkGuess(builder, instruction, *guess);
  } else {
    computeBases(builder, instruction, pattern);
  }
  if (!isGuessed || llvm::isa<llvm::CastInst, llvm::GetElementPtrInst>(instruction)) return;
  // Only a division is slow enough to be worth a branch.
  Value* isKnown = instruction.isIntDivRem() ? builder.validityOf(&instruction) : builder.getFalse();
  const auto byPattern = [&] { return Values{builder.vectorByPattern(&instruction)}; };
  const auto computed = [&] { return Values{widenArithmetic(builder, instruction)}; };
  builder.addVector(&instruction, builder.ifElse(isKnown, byPattern, computed).front());
}

}  // namespace

void runLaneByLane(WarpBuilder& builder, Instruction& instruction) {
  Values operands = inputsOf(instruction);
  Values vectors;
  for (Value* input : operands) {
    if (!builder.isUniform(input)) vectors.push_back(builder.vectorOf(input));
  }
  const bool hasResult = !instruction.use_empty();
  llvm::Type* type = hasResult ? instruction.getType() : builder.getVoidTy();
  Value* result = builder.forEachLane(vectors, type, [&](Value*, llvm::ArrayRef<Value*> elements) {
    for (Value*& operand : operands) {
      operand = builder.isUniform(operand) ? builder.scalarOf(operand) : elements.consume_front();
    }
    return builder.insertCopy(instruction, operands);
  });
  if (hasResult) builder.setVector(&instruction, result);
}

void widenInstruction(WarpBuilder& builder, Instruction& instruction) {
  if (isOnlyAHint(instruction)) return;
  if (isPrefetch(instruction)) return widenPrefetch(builder, llvm::cast<llvm::CallInst>(instruction));
  if (calleeName(instruction).starts_with("__pka_"))
    return widenPrimitive(builder, llvm::cast<llvm::CallInst>(instruction));
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) return widenAtomicUpdate(builder, *update);
  if (llvm::isa<llvm::FenceInst>(instruction)) {
    builder.insertCopy(instruction, {});
  } else if (const Pattern pattern = builder.patternOf(&instruction); pattern.isRegular()) {
    widenRegular(builder, instruction, pattern);
  } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
    widenAccesses(builder, &instruction);
  } else if (Value* vector = widenArithmetic(builder, instruction)) {
    builder.setVector(&instruction, vector);
  } else {
    runLaneByLane(builder, instruction);
  }
}

}  // namespace pka::compiler::host
