// A call would spill every vector register, so the functions that kernels use most become part of the kernel.
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/prepare.h"
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler::host {

void inlineMath(Compilation& compilation, const Variant& variant, const std::vector<llvm::Function*>& kernels) {
  std::vector<llvm::StringRef> names{"exp", "expf", "log", "logf", "sin", "sinf", "cos", "cosf", "erff"};
  // On x86-64, libmvec has these, and is faster.
  if (variant.isNeon()) names.insert(names.end(), {"exp2f", "tanhf"});
  std::vector<llvm::CallInst*> calls;
  for (llvm::Function* kernel : kernels) {
    for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(*kernel)) {
      if (!llvm::is_contained(names, calleeName(*call))) continue;
      const std::string name = ("__pka_lanewise_" + calleeName(*call)).str();
      call->setCalledFunction(compilation.module.getOrInsertFunction(name, call->getFunctionType()));
      calls.push_back(call);
    }
  }
  if (calls.empty()) return;
  linkDeviceLibrary(compilation);
  for (llvm::CallInst* call : calls) {
    llvm::InlineFunctionInfo unused;
    llvm::InlineFunction(*call, unused);
  }
}

}  // namespace pka::compiler::host
