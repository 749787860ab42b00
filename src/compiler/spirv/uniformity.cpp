// Follows what may differ between the threads of a block: from values to their users, and from a branch to everything
// that runs before its paths join again.
#include "compiler/spirv/uniformity.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/compilation.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

// Whether the result may differ between threads that have the same operands.
bool variesByItself(const Instruction& instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    const bool mayBeLocal = is_contained({kGeneric, kPrivate}, load->getPointerAddressSpace());
    return mayBeLocal && !isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
  }
  if (!isa<CallInst>(instruction) || isa<IntrinsicInst>(instruction)) return isa<AllocaInst>(instruction);
  const StringRef name = calleeName(instruction);
  return !name.starts_with(kOpenClPrefix) && name != "__pka_block_index" && name != "__pka_block_size" &&
         name != "__pka_grid_size";
}

class Divergence {
 public:
  explicit Divergence(Function& kernel) : joins_(kernel) {
    for (const Instruction& instruction : instructions(kernel)) {
      if (variesByItself(instruction)) add(instruction);
    }
    while (!pending_.empty()) {
      const Instruction* instruction = pending_.pop_back_val();
      if (instruction->isTerminator() && instruction->getNumSuccessors() > 1) addBranch(*instruction->getParent());
      for (const User* user : instruction->users()) add(*cast<Instruction>(user));
    }
  }

  [[nodiscard]] bool onlySomeThreadsRun(const BasicBlock& block) const { return blocks_.contains(&block); }

 private:
  void add(const Instruction& instruction) {
    if (values_.insert(&instruction).second) pending_.push_back(&instruction);
  }

  void addBranch(const BasicBlock& branch) {
    const BasicBlock* join = joins_.getNode(&branch)->getIDom()->getBlock();  // null if the paths end apart
    if (join != nullptr) {
      for (const PHINode& phi : join->phis()) add(phi);
    }
    SmallVector<const BasicBlock*> reached(successors(&branch));
    while (!reached.empty()) {
      const BasicBlock* block = reached.pop_back_val();
      if (block == join || !blocks_.insert(block).second) continue;
      for (const Instruction& instruction : *block) add(instruction);
      append_range(reached, successors(block));
    }
  }

  PostDominatorTree joins_;
  SmallPtrSet<const Instruction*, 32> values_;
  SmallPtrSet<const BasicBlock*, 32> blocks_;
  SmallVector<const Instruction*> pending_;
};

}  // namespace

bool hasUniformBarriers(Function& kernel) {
  const Divergence divergence(kernel);
  return none_of(instructions(kernel), [&](const Instruction& instruction) {
    return isBarrier(instruction) && divergence.onlySomeThreadsRun(*instruction.getParent());
  });
}

}  // namespace pka::compiler::spirv
