// Kernels pass, shuffle and even test variables that only some threads have set. On a GPU such a variable holds some
// value; LLVM may instead conclude that the threads which did not set it do not exist. Here it holds zero.
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {

void defineUnsetValues(Compilation& compilation) {
  // Without optimisation, variables stay in memory and nothing is concluded.
  if (compilation.request.settings.debug && compilation.request.target.family == Family::Host) return;
  // The checks must see a copy of a struct whole, with its padding and its alignment, so they split structs later.
  runLlvmPasses(compilation, compilation.request.target.isChecked() ? "always-inline,function(mem2reg)"
                                                                    : "always-inline,function(sroa)");
  zeroUndefinedValues(compilation);
}

void zeroUndefinedValues(Compilation& compilation) {
  for (llvm::Instruction* instruction : instructionsOf(compilation.module)) {
    for (llvm::Use& operand : instruction->operands()) {
      // Reading an unset variable gives `undef`. `poison` is what clang itself starts an aggregate from.
      if (llvm::isa<llvm::UndefValue>(operand) && !llvm::isa<llvm::PoisonValue>(operand)) {
        operand.set(llvm::Constant::getNullValue(operand->getType()));
      }
    }
  }
}

}  // namespace pka::compiler
