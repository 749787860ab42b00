// To the analysis, the lanes that fail an `assert` leave the kernel, and the others go on without them. But a fault
// ends the whole launch at once. So this makes it look like any other call, after which its lanes rejoin the others.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/prepare.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

// Several branches may share one fault, so each gets a copy.
void rejoin(llvm::BranchInst& branch, llvm::BasicBlock& fault) {
  llvm::BasicBlock* from = branch.getParent();
  const unsigned side = branch.getSuccessor(0) == &fault ? 0 : 1;
  llvm::BasicBlock* other = branch.getSuccessor(1 - side);
  llvm::ValueToValueMapTy copies;
  llvm::BasicBlock* copy = llvm::CloneBasicBlock(&fault, copies, "", from->getParent());
  llvm::remapInstructionsInBlocks({copy}, copies);
  for (llvm::PHINode& phi : llvm::make_early_inc_range(copy->phis())) {
    replaceInstruction(phi, phi.getIncomingValueForBlock(from));
  }
  llvm::ReplaceInstWithInst(copy->getTerminator(), llvm::BranchInst::Create(other));
  fault.removePredecessor(from, true);
  branch.setSuccessor(side, copy);
  // The two ways meet in a block of their own, so that no phi of `other` is taken to vary.
  llvm::BasicBlock* meeting = llvm::BasicBlock::Create(from->getContext(), "", from->getParent());
  llvm::BranchInst::Create(other, meeting);
  other->replacePhiUsesWith(from, meeting);
  branch.setSuccessor(1 - side, meeting);
  copy->getTerminator()->setSuccessor(0, meeting);
}

}  // namespace

void continueAfterFaults(llvm::Function& kernel) {
  for (llvm::UnreachableInst* end : instructionsOf<llvm::UnreachableInst>(kernel)) {
    if (end->getPrevNode() == nullptr || !isFault(calleeName(*end->getPrevNode()))) continue;
    llvm::BasicBlock& fault = *end->getParent();
    for (llvm::BasicBlock* before : llvm::to_vector(llvm::predecessors(&fault))) {
      auto* branch = llvm::cast<llvm::BranchInst>(before->getTerminator());
      if (branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1)) rejoin(*branch, fault);
    }
  }
  llvm::EliminateUnreachableBlocks(kernel);
}

}  // namespace pka::compiler::host
