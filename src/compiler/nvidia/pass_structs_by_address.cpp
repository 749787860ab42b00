// With 32-bit addresses for local memory, LLVM's PTX writer crashes on a function that is not inlined and takes a
// struct by value. So such a function gets the address of the caller's struct, and makes its own copy.
#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {

void passStructsByAddress(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration() || isKernel(function)) continue;
    llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
    for (llvm::Argument& argument : function.args()) {
      if (!argument.hasByValAttr()) continue;
      llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
      copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
      argument.replaceAllUsesWith(copy);
      builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                           *copy->getAllocationSize(function.getDataLayout()));
      argument.removeAttr(llvm::Attribute::ByVal);
    }
  }
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(compilation.module)) {
    for (unsigned i = 0; i < call->arg_size(); ++i) call->removeParamAttr(i, llvm::Attribute::ByVal);
  }
}

}  // namespace pka::compiler
