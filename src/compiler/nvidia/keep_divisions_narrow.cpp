// Where a loop widens i / 3 or i % 3, as for an index, LLVM's strength reduction would divide in 64 bits, which takes
// a GPU several instructions for each one. It cannot see through a freeze, which costs nothing.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

bool isNarrowDivisionByConstant(const llvm::BinaryOperator& operation) {
  return llvm::is_contained({llvm::Instruction::UDiv, llvm::Instruction::URem}, operation.getOpcode()) &&
         operation.getType()->getScalarSizeInBits() <= 32 && llvm::isa<llvm::ConstantInt>(operation.getOperand(1));
}

}  // namespace

void keepDivisionsNarrow(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration()) continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (llvm::BinaryOperator* division : instructionsOf<llvm::BinaryOperator>(function)) {
      if (isNarrowDivisionByConstant(*division) && loops.getLoopFor(division->getParent()) != nullptr) {
        freezeResult(*division);
      }
    }
  }
}

}  // namespace pka::compiler
