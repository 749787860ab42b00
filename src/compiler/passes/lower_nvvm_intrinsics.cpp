// Sources are parsed as NVIDIA code, so they use NVIDIA's intrinsics. For other targets each llvm.nvvm.a.b becomes a
// call of __pka_nvvm_a_b, which the device library defines. One that it lacks is refused later, if it is still called.
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {

void lowerNvvmIntrinsics(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  for (llvm::Function& intrinsic : llvm::make_early_inc_range(module)) {
    llvm::StringRef suffix = intrinsic.getName();
    if (!suffix.consume_front("llvm.nvvm.") && suffix != "llvm.trap") continue;
    std::string name = suffix == "llvm.trap" ? "__pka_trap" : ("__pka_nvvm_" + suffix).str();
    std::ranges::replace(name, '.', '_');
    for (llvm::CallInst* call : callsOf(module, intrinsic.getName())) {
      if (call->getFunction()->getName() == name) continue;  // a target may define __pka_trap as LLVM's trap
      llvm::IRBuilder<> builder(call);
      replaceInstruction(*call,
                         callByName(builder, name, call->getType(), llvm::SmallVector<llvm::Value*>(call->args())));
    }
    if (intrinsic.use_empty()) intrinsic.eraseFromParent();
  }
}

}  // namespace pka::compiler
