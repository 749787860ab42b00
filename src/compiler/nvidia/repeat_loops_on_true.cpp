// ptxas unrolls a loop, and so overlaps its loads, only if the loop jumps back when its comparison is true. LLVM leaves
// about one loop in ten the other way round.
#include <llvm/Analysis/CFG.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {

void repeatLoopsOnTrue(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration()) continue;
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
    llvm::FindFunctionBackedges(function, backEdges);
    const llvm::DenseSet<decltype(backEdges)::value_type> jumpsBack(llvm::from_range, backEdges);
    for (llvm::BranchInst* branch : instructionsOf<llvm::BranchInst>(function)) {
      if (!branch->isConditional() || !jumpsBack.contains({branch->getParent(), branch->getSuccessor(1)})) continue;
      auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
      if (comparison == nullptr || !comparison->hasOneUse()) continue;
      comparison->setPredicate(comparison->getInversePredicate());
      branch->swapSuccessors();
    }
  }
}

}  // namespace pka::compiler
