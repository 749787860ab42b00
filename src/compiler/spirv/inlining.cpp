// Only a kernel can be handed dynamic shared memory, or be cut in pieces at its barriers, and only within one function
// does LLVM see what memory a pointer points to. So everything is inlined, as the drivers would do anyway.
#include "compiler/ir/errors.h"
#include "compiler/passes/passes.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

void markForInlining(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::NoImplicitFloat);  // keeps LLVM from vectorising, which is the driver's job
    if (!isKernel(function) && function.getName() != kReportFunction) function.addFnAttr(Attribute::AlwaysInline);
    for (CallInst* call : instructionsOf<CallInst>(function)) call->removeFnAttr(Attribute::NoInline);
  }
}

void refuseRemainingCalls(Module& module) {
  for (Function* kernel : kernelsOf(module)) {
    for (const CallInst* call : instructionsOf<CallInst>(*kernel)) {
      const auto* callee = dyn_cast<Function>(call->getCalledOperand());
      if (callee == nullptr) refuse(*call, "SPIR-V cannot call this address");
      if (callee->isDeclaration()) continue;
      refuse(*call, sourceName(*callee) +
                        (callee->isVarArg()
                             ? " takes a variable number of arguments, which SPIR-V does not allow; use a template"
                             : " is recursive, which SPIR-V does not allow; use a loop"));
    }
  }
}

}  // namespace

void inlineEverything(Compilation& compilation) {
  markForInlining(compilation.module);
  runLlvmPasses(compilation, "function(sroa),always-inline,globaldce,function(sroa)");
}

void optimise(Compilation& compilation) {
  // The optimiser turns some recursion into loops, which can then be inlined too.
  runLlvmPasses(compilation, "default<O2>,always-inline,globaldce");
  refuseRemainingCalls(compilation.module);
}

void inlineLibraryCalls(Compilation& compilation) {
  linkDeviceLibrary(compilation);
  inlineEverything(compilation);
}

}  // namespace pka::compiler::spirv
