#include "compiler/host/vector/block_order.h"

#include "compiler/host/vector/primitives.h"

namespace pka::compiler::host {
namespace {

// Successors that lead to a wait are visited first, so in the reverse order they come last. Lanes that are on their
// way out of the kernel have then finished before the others wait for them.
void appendInPostOrder(llvm::BasicBlock* block, const BlockSet& waiting, BlockSet& seen, Blocks& order) {
  if (!seen.insert(block).second) return;
  for (const bool waits : {true, false}) {
    for (llvm::BasicBlock* next : llvm::reverse(llvm::successors(block))) {
      if (waiting.contains(next) == waits) appendInPostOrder(next, waiting, seen, order);
    }
  }
  order.push_back(block);
}

}  // namespace

BlockSet blocksThatReach(const llvm::Function& function, llvm::function_ref<bool(const llvm::Instruction&)> matches) {
  BlockSet found;
  llvm::SmallVector<const llvm::BasicBlock*> pending;
  for (const llvm::BasicBlock& block : function) {
    if (llvm::any_of(block, matches)) pending.push_back(&block);
  }
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.pop_back_val();
    if (found.insert(block).second) llvm::append_range(pending, llvm::predecessors(block));
  }
  return found;
}

BlockOrder::BlockOrder(llvm::Function& function) : dominators_(function), loops_(dominators_) {
  BlockSet seen;
  Blocks postOrder;
  appendInPostOrder(&function.getEntryBlock(), blocksThatReach(function, isWait), seen, postOrder);
  postOrder.pop_back();
  for (llvm::BasicBlock* block : llvm::reverse(postOrder)) {
    const llvm::BasicBlock* parent = dominators_.getNode(block)->getIDom()->getBlock();
    const llvm::Loop* left = nullptr;
    for (const llvm::Loop* loop = loopOf(parent); loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop()) {
      left = loop;
    }
    (left != nullptr ? followers_[left] : children_[parent]).push_back(block);
  }
  append(&function.getEntryBlock());
}

void BlockOrder::append(llvm::BasicBlock* block) {
  positions_[block] = blocks_.size();
  blocks_.push_back(block);
  for (llvm::BasicBlock* child : childrenOf(block)) append(child);
  if (!loops_.isLoopHeader(block)) return;
  for (llvm::BasicBlock* follower : followersOf(loopOf(block))) append(follower);
}

}  // namespace pka::compiler::host
