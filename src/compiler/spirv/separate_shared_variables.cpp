// PoCL gives a block its own shared variable only if a single kernel uses that variable. Otherwise blocks that run at
// the same time silently share it. So each kernel gets variables of its own.
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void separateSharedVariables(Compilation& compilation) {
  SmallPtrSet<const GlobalVariable*, 16> taken;
  for (Function* kernel : kernelsOf(compilation.module)) {
    ValueToValueMapTy copies;
    for (GlobalVariable* variable : sharedVariablesOf(*kernel)) {
      if (variable->isDeclaration() || taken.insert(variable).second) continue;
      auto* copy = new GlobalVariable(compilation.module, variable->getValueType(), false, GlobalValue::InternalLinkage,
                                      variable->getInitializer(), variable->getName(), nullptr,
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
