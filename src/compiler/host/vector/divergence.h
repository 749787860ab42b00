// Finds the pattern of every value in a kernel, and where its lanes part and meet again. The two depend on each other:
// a branch on a varying condition parts the lanes, and where they meet, a phi gives them different values.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include "compiler/host/vector/block_order.h"
#include "compiler/host/vector/pattern.h"
#include "compiler/host/vector/variant.h"

namespace pka::compiler::host {

class Divergence {
 public:
  Divergence(const BlockOrder& order, const Variant& variant);

  [[nodiscard]] Pattern patternOf(const llvm::Value* value) const;
  // For the functions of pattern.h.
  [[nodiscard]] auto lookup() const {
    return [this](const llvm::Value* value) { return patternOf(value); };
  }

  // Whether lanes may arrive at this block by different edges, or in different rounds of a loop.
  [[nodiscard]] bool isJoin(const llvm::BasicBlock* block) const { return joins_.contains(block); }
  // Whether some lanes may leave the loop while others go on.
  [[nodiscard]] bool losesLanes(const llvm::Loop* loop) const { return shrinkingLoops_.contains(loop); }

  // For each block that waits for other threads, the blocks at which other lanes of the warp may be stopped meanwhile.
  using StoppedLanes = llvm::MapVector<const llvm::BasicBlock*, llvm::SmallSetVector<const llvm::BasicBlock*, 4>>;
  [[nodiscard]] const StoppedLanes& stoppedLanes() const { return stopped_; }

 private:
  [[nodiscard]] Pattern evaluate(const llvm::Instruction& instruction) const;
  [[nodiscard]] Pattern evaluatePhi(const llvm::PHINode& phi) const;
  [[nodiscard]] std::optional<Pattern> evaluatePrimitive(const llvm::CallInst& call) const;
  [[nodiscard]] Pattern threadIndex(unsigned axis) const;
  bool update(const llvm::Instruction& instruction);
  void followBranch(const llvm::BasicBlock& block);
  void noteStopped(const llvm::BasicBlock* running, const llvm::BasicBlock* stopped);

  const BlockOrder& order_;
  const Variant variant_;
  llvm::DenseMap<const llvm::Value*, Pattern> patterns_;
  BlockSet waiting_;
  BlockSet divergentBranches_;
  BlockSet joins_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> shrinkingLoops_;
  StoppedLanes stopped_;
};

}  // namespace pka::compiler::host
