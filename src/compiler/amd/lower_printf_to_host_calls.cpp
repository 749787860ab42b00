// HIP's runtime prints what a kernel sends it through ockl's host calls, and LLVM knows how to spell those.
#include <llvm/Transforms/Utils/AMDGPUEmitPrintf.h>

#include "compiler/amd/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler {

void lowerPrintfToHostCalls(Compilation& compilation) {
  for (llvm::CallInst* call : callsOf(compilation.module, "printf")) {
    llvm::IRBuilder<> builder(call);
    replaceInstruction(*call,
                       llvm::emitAMDGPUPrintfCall(builder, llvm::SmallVector<llvm::Value*>(call->args()), false));
  }
}

}  // namespace pka::compiler
