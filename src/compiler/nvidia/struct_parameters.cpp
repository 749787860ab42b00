// Structs that are passed by value, in the two cases where a function is better off making its own copy.
#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

void useLocalCopyOf(llvm::Argument& argument) {
  llvm::Function& function = *argument.getParent();
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  llvm::AllocaInst* copy = builder.CreateAlloca(argument.getParamByValType());
  copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
  argument.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                       *copy->getAllocationSize(function.getDataLayout()));
}

}  // namespace

// With 32-bit addresses for local memory, LLVM's PTX writer crashes on a function that is not inlined and takes a
// struct by value. So such a function gets the address of the caller's struct.
void passStructsByAddress(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration() || isKernel(function)) continue;
    for (llvm::Argument& argument : function.args()) {
      if (!argument.hasByValAttr()) continue;
      useLocalCopyOf(argument);
      argument.removeAttr(llvm::Attribute::ByVal);
    }
  }
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(compilation.module)) {
    for (unsigned i = 0; i < call->arg_size(); ++i) call->removeParamAttr(i, llvm::Attribute::ByVal);
  }
}

// A kernel's parameters are read-only. LLVM's code generator would copy one that may be changed, but byte by byte.
void copyChangedKernelStructs(Compilation& compilation) {
  for (llvm::Function* kernel : kernelsOf(compilation.module)) {
    for (llvm::Argument& argument : kernel->args()) {
      if (argument.hasByValAttr() && !argument.onlyReadsMemory()) useLocalCopyOf(argument);
    }
  }
}

}  // namespace pka::compiler
