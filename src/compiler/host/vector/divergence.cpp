#include "compiler/host/vector/divergence.h"

#include <llvm/IR/IntrinsicInst.h>

#include <map>

#include "compiler/host/vector/guess.h"
#include "compiler/host/vector/primitives.h"

namespace pka::compiler::host {
namespace {

using llvm::BasicBlock;

// A multiple of `step` that is below 2048.
Pattern smallMultipleOf(unsigned step, const llvm::Type* type) {
  Pattern pattern = Pattern::uniform(type);
  pattern.base.Zero.setLowBits(llvm::Log2_32(step));
  pattern.base.Zero.setBitsFrom(11);
  return pattern;
}

Pattern laneModulo(unsigned lanes) {
  Pattern pattern{.kind = Pattern::Kind::Regular, .base = llvm::KnownBits::makeConstant(llvm::APInt(32, 0))};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) pattern.offsets[lane] = lane % lanes;
  return pattern;
}

}  // namespace

Divergence::Divergence(const BlockOrder& order, const Variant& variant) : order_(order), variant_(variant) {
  for (const BasicBlock* block : order.blocks()) {
    if (llvm::any_of(*block, isWait)) waiting_.insert(block);
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BasicBlock* block : order.blocks()) {
      for (const llvm::Instruction& instruction : *block) changed |= update(instruction);
    }
  }
}

Pattern Divergence::patternOf(const llvm::Value* value) const {
  if (llvm::isa<llvm::Instruction>(value)) return patterns_.lookup(value);
  Pattern pattern = Pattern::uniform(value->getType());
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value);
      number != nullptr && number->getType()->isIntegerTy()) {
    pattern.base = llvm::KnownBits::makeConstant(number->getValue());
  }
  return pattern;
}

bool Divergence::update(const llvm::Instruction& instruction) {
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
    const bool parts = branch->isConditional() && !patternOf(branch->getCondition()).isUniform();
    if (!parts || !divergentBranches_.insert(branch->getParent()).second) return false;
    followBranch(*branch->getParent());
    return true;
  }
  if (instruction.getType()->isVoidTy()) return false;
  const Pattern old = patternOf(&instruction);
  if (old.kind == Pattern::Kind::Varying) return false;
  Pattern now = evaluate(instruction);
  // A counter would lose one known high bit in each round.
  if (llvm::isa<llvm::PHINode>(instruction) && old.isRegular() && now.isRegular() && now.base != old.base) {
    const unsigned low = (now.base.Zero | now.base.One).countr_one();
    now.base.Zero.clearBits(low, now.base.getBitWidth());
    now.base.One.clearBits(low, now.base.getBitWidth());
  }
  now = merge(old, now);
  if (now == old) return false;
  patterns_[&instruction] = std::move(now);
  return true;
}

Pattern Divergence::evaluate(const llvm::Instruction& instruction) const {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return evaluatePhi(*phi);
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call != nullptr) {
    if (std::optional<Pattern> pattern = evaluatePrimitive(*call)) return *std::move(pattern);
  }
  if (llvm::isa<llvm::LoadInst>(instruction)) {
    return patternOf(instruction.getOperand(0)).isUniform() ? Pattern::uniform(instruction.getType())
                                                            : Pattern::varying();
  }
  if (instruction.mayReadOrWriteMemory()) return Pattern::varying();
  const std::optional<Guess> guess = guessFor(instruction, lookup());
  return guess ? guess->pattern : patternOfArithmetic(instruction, lookup());
}

Pattern Divergence::evaluatePhi(const llvm::PHINode& phi) const {
  if (isJoin(phi.getParent())) return Pattern::varying();
  Pattern pattern;
  for (const llvm::Value* incoming : phi.incoming_values()) pattern = merge(pattern, patternOf(incoming));
  return pattern.isDoubtful() ? Pattern::varying() : pattern;
}

Pattern Divergence::threadIndex(unsigned axis) const {
  const unsigned row = variant_.rowLanes();
  if (axis == 0 && row != kWarpSize) return laneModulo(row);
  const std::array<unsigned, 3> steps{row, kWarpSize / row, 1};
  Pattern pattern = smallMultipleOf(steps.at(axis), llvm::Type::getInt32Ty(order_.blocks().front()->getContext()));
  for (unsigned lane = 0; lane < kWarpSize && axis < 2; ++lane) pattern.offsets[lane] = axis == 0 ? lane : lane / row;
  return pattern;
}

std::optional<Pattern> Divergence::evaluatePrimitive(const llvm::CallInst& call) const {
  const llvm::StringRef name = calleeName(call);
  if (!name.starts_with("__pka_")) return std::nullopt;
  const auto axis = [&] { return llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue(); };
  const auto isUniform = [&](unsigned argument) { return patternOf(call.getArgOperand(argument)).isUniform(); };
  if (name == "__pka_thread_index") return threadIndex(axis());
  if (name == "__pka_lane") return laneModulo(kWarpSize);
  if (name == "__pka_block_size") {
    const std::array<unsigned, 3> steps{variant_.rowLanes(), kWarpSize / variant_.rowLanes(), 1};
    return smallMultipleOf(variant_.hasFullWarps() ? steps.at(axis()) : 1, call.getType());
  }
  if (name == "__pka_ballot" && !isUniform(0)) return Pattern::varying();
  if (name == "__pka_shuffle" && !isUniform(1) && !isUniform(2)) return Pattern::varying();
  return Pattern::uniform(call.getType());
}

void Divergence::noteStopped(const BasicBlock* running, const BasicBlock* stopped) {
  if (waiting_.contains(running)) stopped_[running].insert(stopped);
}

// The lanes that take each side of the branch form a party, named after the block at which it formed. The parties are
// followed through the blocks in order. Where two arrive at one block, that block is a join, and they form a new party.
void Divergence::followBranch(const BasicBlock& block) {
  using Party = const BasicBlock*;
  std::map<unsigned, Party> ahead;  // by the position of the block that the party is about to enter
  const auto blockAt = [this](unsigned position) { return order_.blocks()[position]; };
  for (const BasicBlock* side : llvm::successors(&block)) ahead[order_.positionOf(side)] = side;

  const llvm::Loop* loop = order_.loopOf(&block);
  while (ahead.size() > 1) {
    const BasicBlock* current = blockAt(ahead.begin()->first);
    const Party party = ahead.extract(ahead.begin()).mapped();
    for (const auto& [position, other] : ahead) {
      if (other != party) noteStopped(current, blockAt(position));
    }
    for (const BasicBlock* next : llvm::successors(current)) {
      if (order_.isBackEdge(current, next)) continue;
      const auto [place, isFirst] = ahead.emplace(order_.positionOf(next), party);
      if (isFirst || place->second == party) continue;
      joins_.insert(next);
      place->second = next;
    }
    if (loop == nullptr || current != loop->getLoopLatch()) continue;

    // This party starts another round, and may take any exit. The others have left the loop before it.
    Blocks exits;
    loop->getExitBlocks(exits);
    for (const BasicBlock* exit : exits) {
      const auto place = ahead.emplace(order_.positionOf(exit), party).first;
      if (place->second == party) continue;
      shrinkingLoops_.insert(loop);
      joins_.insert(exit);
      place->second = exit;
      for (const BasicBlock* inside : loop->blocks()) noteStopped(inside, exit);
    }
    loop = loop->getParentLoop();
  }
}

}  // namespace pka::compiler::host
