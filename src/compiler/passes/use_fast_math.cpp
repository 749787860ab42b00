// --use_fast_math, as nvcc defines it: some float functions become their fast forms, and float division and square
// roots may be approximate. Nothing is reordered, and doubles are left alone.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

void callFastForms(llvm::Module& module) {
  for (const std::string name :
       {"sinf", "cosf", "tanf", "sincosf", "expf", "exp10f", "logf", "log2f", "log10f", "powf", "tanhf"}) {
    llvm::Function* accurate = module.getFunction(name);
    if (accurate == nullptr || !accurate->isDeclaration()) continue;
    accurate->replaceAllUsesWith(
        module.getOrInsertFunction("__" + name, accurate->getFunctionType(), accurate->getAttributes()).getCallee());
    accurate->eraseFromParent();
  }
}

}  // namespace

void useFastMath(Compilation& compilation) {
  const Settings& settings = compilation.request.settings;
  if (settings.fastMath) callFastForms(compilation.module);
  for (llvm::Instruction* instruction : instructionsOf(compilation.module)) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    const bool isRoot = call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt;
    const bool isDivision = instruction->getOpcode() == llvm::Instruction::FDiv;
    if (instruction->getType()->isFloatTy() && (isRoot || isDivision) &&
        settings.holds(isRoot ? settings.approximateRoots : settings.approximateDivision)) {
      instruction->setHasApproxFunc(true);
      instruction->setHasAllowReciprocal(true);
    }
  }
}

}  // namespace pka::compiler
