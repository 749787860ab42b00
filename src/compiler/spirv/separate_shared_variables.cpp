// PoCL gives a block its own shared variable only if the variable's name starts with the kernel's and a dot. Otherwise
// blocks that run at the same time silently share it. So each kernel gets variables of its own, under such names.
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void separateSharedVariables(Compilation& compilation) {
  for (Function* kernel : kernelsOf(compilation.module)) {
    ValueToValueMapTy copies;
    for (GlobalVariable* variable : sharedVariablesOf(*kernel)) {
      if (variable->isDeclaration()) continue;
      auto* copy = new GlobalVariable(compilation.module, variable->getValueType(), false, GlobalValue::InternalLinkage,
                                      variable->getInitializer(), kernel->getName() + ".shared", nullptr,
                                      GlobalValue::NotThreadLocal, kShared);
      copy->setAlignment(variable->getAlign());
      copies[variable] = copy;
    }
    if (copies.empty()) continue;
    ValueMapper mapper(copies);
    for (Instruction& instruction : instructions(*kernel)) {
      for (Use& operand : instruction.operands()) {
        if (auto* constant = dyn_cast<Constant>(operand)) operand.set(mapper.mapConstant(*constant));
      }
    }
  }
}

}  // namespace pka::compiler::spirv
