// libdevice's pow takes hundreds of instructions. Once it is inlined, LLVM can no longer see that pow(x, 2) is a
// product, that pow(10, 3) is a constant, or that two calls are the same. So a module with pow is first simplified with
// LLVM's own intrinsic in its place.
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "compiler/nvidia/passes.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {

void simplifyPowers(Compilation& compilation) {
  std::vector<llvm::CallInst*> calls = callsOf(compilation.module, "__nv_pow");
  llvm::append_range(calls, callsOf(compilation.module, "__nv_powf"));
  if (calls.empty()) return;
  for (llvm::CallInst* call : calls) {
    replaceInstruction(*call, llvm::IRBuilder<>(call).CreateBinaryIntrinsic(
                                  llvm::Intrinsic::pow, call->getArgOperand(0), call->getArgOperand(1)));
  }
  chooseSubnormals(compilation);
  adoptMachine(compilation);
  runLlvmPasses(compilation,
                "cgscc(inline,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce,"
                "function(loop-mssa(licm),early-cse)");
  callMathLibrary(compilation);
  linkDeviceLibrary(compilation);
}

}  // namespace pka::compiler
