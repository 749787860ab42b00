#include "compiler/host/vector/schedule.h"

#include "compiler/host/passes.h"
#include "compiler/host/vector/primitives.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;

bool dependsOnGridSize(const llvm::Value* value, int depth) {
  if (calleeName(*value) == "__pka_grid_size") return true;
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  return depth > 0 &&
         llvm::isa_and_present<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(instruction) &&
         llvm::any_of(instruction->operand_values(),
                      [&](const llvm::Value* part) { return dependsOnGridSize(part, depth - 1); });
}

// Left alone, a warp would go through the whole array in such a loop, and use 128 bytes of each page that it touches.
bool stridesOverGrid(const llvm::Loop& loop, const Divergence& divergence) {
  const auto hasBarrier = [](const llvm::BasicBlock* block) { return llvm::any_of(*block, isBarrier); };
  return llvm::none_of(loop.blocks(), hasBarrier) &&
         llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& index) {
           return !divergence.patternOf(&index).isUniform() && stepsByGrid(index, loop);
         });
}

// A transpose is not: it counts on a block's rows being close together in time.
bool isAlongRows(const Instruction& instruction, const Divergence& divergence) {
  constexpr std::int64_t kLongestStep = 32;
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr) return true;
  const Pattern pattern = divergence.patternOf(pointer);
  return pattern.isRegular() ? std::abs(pattern.offsets[1]) <= kLongestStep : llvm::isa<llvm::LoadInst>(instruction);
}

}  // namespace

bool stepsByGrid(const llvm::PHINode& index, const llvm::Loop& loop) {
  constexpr int kDeepest = 5;
  return dependsOnGridSize(index.getIncomingValueForBlock(loop.getLoopLatch()), kDeepest);
}

Team planSchedule(const BlockOrder& order, const Divergence& divergence) {
  bool yields = false;
  bool streams = true;
  bool needsOwnMemory = false;
  for (llvm::BasicBlock* block : order.blocks()) {
    const llvm::Loop* loop = order.loopOf(block);
    if (loop != nullptr && block == loop->getLoopLatch() && stridesOverGrid(*loop, divergence)) {
      llvm::IRBuilder<> builder(block->getTerminator());
      callByName(builder, kYield, builder.getVoidTy(), {});
      yields = true;
    }
    for (const Instruction& instruction : *block) {
      const llvm::StringRef callee = calleeName(instruction);
      needsOwnMemory |= isBarrier(instruction) || callee == kSharedMemory || callee == kWarpMemory;
      // In a loop, a block's rows often share what they read, as in a matrix product.
      streams &= loop == nullptr && isAlongRows(instruction, divergence);
    }
  }
  if (needsOwnMemory) return Team::OneBlock;
  if (yields) return Team::FewBlocks;
  return streams ? Team::AllBlocks : Team::OneBlock;
}

}  // namespace pka::compiler::host
