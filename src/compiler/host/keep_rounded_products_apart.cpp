// LLVM's code for AArch64 fuses a product into a sum if the sum alone allows it, which __fmul_rn must prevent.
#include <llvm/Target/TargetMachine.h>

#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

bool isRoundedProduct(llvm::Value* value) {
  if (auto* negated = llvm::dyn_cast<llvm::UnaryOperator>(value)) value = negated->getOperand(0);
  const auto* product = llvm::dyn_cast<llvm::Instruction>(value);
  return product != nullptr && product->getOpcode() == llvm::Instruction::FMul && !product->hasAllowContract();
}

}  // namespace

void keepRoundedProductsApart(Compilation& compilation) {
  if (!compilation.machine->getTargetTriple().isAArch64()) return;
  for (llvm::BinaryOperator* sum : instructionsOf<llvm::BinaryOperator>(compilation.module)) {
    if (sum->getOpcode() != llvm::Instruction::FAdd && sum->getOpcode() != llvm::Instruction::FSub) continue;
    if (llvm::any_of(sum->operand_values(), isRoundedProduct)) sum->setHasAllowContract(false);
  }
}

}  // namespace pka::compiler::host
