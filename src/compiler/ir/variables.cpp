#include "compiler/ir/variables.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace pka::compiler {

void moveToGlobalMemory(llvm::GlobalVariable& variable) {
  auto* moved =
      new llvm::GlobalVariable(*variable.getParent(), variable.getValueType(), variable.isConstant(),
                               variable.getLinkage(), variable.hasInitializer() ? variable.getInitializer() : nullptr,
                               "", &variable, llvm::GlobalValue::NotThreadLocal, kGlobal);
  moved->copyAttributesFrom(&variable);
  moved->copyMetadata(&variable, 0);
  moved->setComdat(variable.getComdat());
  moved->takeName(&variable);
  // LLVM folds the two casts that a user then has into one.
  variable.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

}  // namespace pka::compiler
