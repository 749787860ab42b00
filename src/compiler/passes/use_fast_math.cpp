// --use_fast_math, as nvcc defines it: some float functions become their fast forms, and float division and square
// roots may be approximate. Nothing is reordered, and doubles are left alone.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {

void useFastMath(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  for (const std::string name :
       {"sinf", "cosf", "tanf", "sincosf", "expf", "exp10f", "logf", "log2f", "log10f", "powf", "tanhf"}) {
    llvm::Function* accurate = module.getFunction(name);
    if (accurate == nullptr || !accurate->isDeclaration()) continue;
    accurate->replaceAllUsesWith(
        module.getOrInsertFunction("__" + name, accurate->getFunctionType(), accurate->getAttributes()).getCallee());
    accurate->eraseFromParent();
  }
  for (llvm::Instruction* instruction : instructionsOf(module)) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    const bool isRoot = call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt;
    if (instruction->getType()->isFloatTy() && (isRoot || instruction->getOpcode() == llvm::Instruction::FDiv)) {
      instruction->setHasApproxFunc(true);
      instruction->setHasAllowReciprocal(true);
    }
  }
}

}  // namespace pka::compiler
