// Removes what only informs LLVM's optimiser, and has no form in SPIR-V.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void dropHints(Compilation& compilation) {
  for (IntrinsicInst* call : instructionsOf<IntrinsicInst>(compilation.module)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    const bool passesValueOn = is_contained({Intrinsic::annotation, Intrinsic::ptr_annotation,
                                             Intrinsic::launder_invariant_group, Intrinsic::strip_invariant_group},
                                            id);
    if (passesValueOn) {
      replaceInstruction(*call, call->getArgOperand(0));
    } else if (call->isAssumeLikeIntrinsic() || id == Intrinsic::prefetch || id == Intrinsic::donothing) {
      if (!call->use_empty()) call->replaceAllUsesWith(PoisonValue::get(call->getType()));
      call->eraseFromParent();
    }
  }
}

}  // namespace pka::compiler::spirv
