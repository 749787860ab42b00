// The order in which a warp passes a function's blocks. Each block comes after all that can lead to it, and a loop's
// blocks come together. So lanes that have parted meet again at the first block that they have in common.
//
// The order is a walk of the dominator tree. A block's children are needed only if some lane has reached the block, so
// the warp can skip them along with it.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace pka::compiler::host {

using Blocks = llvm::SmallVector<llvm::BasicBlock*, 2>;
using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 8>;

// The blocks from which an instruction for which `matches` is true can be reached.
BlockSet blocksThatReach(const llvm::Function& function, llvm::function_ref<bool(const llvm::Instruction&)> matches);

// The function must have the form that normaliseControlFlow leaves.
class BlockOrder {
 public:
  explicit BlockOrder(llvm::Function& function);

  [[nodiscard]] const std::vector<llvm::BasicBlock*>& blocks() const { return blocks_; }
  [[nodiscard]] unsigned positionOf(const llvm::BasicBlock* block) const { return positions_.lookup(block); }
  [[nodiscard]] const llvm::DominatorTree& dominators() const { return dominators_; }
  [[nodiscard]] llvm::Loop* loopOf(const llvm::BasicBlock* block) const { return loops_.getLoopFor(block); }
  [[nodiscard]] bool isBackEdge(const llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
    return positionOf(to) <= positionOf(from);
  }

  // A block outside a loop is never the child of one inside it. It follows the loop as a whole.
  [[nodiscard]] Blocks childrenOf(const llvm::BasicBlock* block) const { return children_.lookup(block); }
  [[nodiscard]] Blocks followersOf(const llvm::Loop* loop) const { return followers_.lookup(loop); }

 private:
  void append(llvm::BasicBlock* block);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::DenseMap<const llvm::BasicBlock*, Blocks> children_;
  llvm::DenseMap<const llvm::Loop*, Blocks> followers_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
};

}  // namespace pka::compiler::host
