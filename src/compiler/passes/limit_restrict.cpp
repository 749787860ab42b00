// To LLVM, __restrict__ promises that nothing else touches the memory during the call, so it moves and drops accesses
// across a barrier. To a CUDA programmer it says only that this thread's other pointers do not; other threads may.
//
// So a function that can synchronise loses the promise. A kernel's pointers to const keep it, because they are what
// lets NVIDIA's GPUs read through the non-coherent cache, as they do with nvcc.
#include "compiler/ir/functions.h"
#include "compiler/ir/kernel_facts.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

// Barriers, warp functions and fences are all calls of functions that are not defined yet, and that touch memory.
bool maySynchronise(const llvm::Instruction& instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr || !call->isConvergent() || call->doesNotAccessMemory()) return false;
  const llvm::Function* callee = call->getCalledFunction();
  return call->isInlineAsm() || (callee != nullptr && callee->isDeclaration() && callee->isConvergent());
}

}  // namespace

void limitRestrict(Compilation& compilation) {
  const FunctionSet synchronising = functionsThatReach(compilation.module, maySynchronise);
  for (llvm::Function& function : compilation.module) {
    if (!synchronising.contains(&function)) continue;
    const std::vector<DeclaredParameter> declared =
        isKernel(function) ? parametersOf(function) : std::vector<DeclaredParameter>();
    for (llvm::Argument& parameter : function.args()) {
      if (!declared.empty() && declared[parameter.getArgNo()].type.ends_with(" const*")) continue;
      parameter.removeAttr(llvm::Attribute::NoAlias);
    }
  }
}

}  // namespace pka::compiler
