// SPIR-V can allow a driver to fuse multiplications with additions only for a whole kernel, which would break
// __fmul_rn. So the writer forbids it, and this pass fuses where the IR allows it.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void fuseMultiplyAdd(Compilation& compilation) {
  expandEach<BinaryOperator>(compilation.module, [](IRBuilderBase& builder, BinaryOperator& sum) -> Value* {
    const bool subtracts = sum.getOpcode() == Instruction::FSub;
    if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) return nullptr;
    for (const unsigned side : {0U, 1U}) {
      auto* product = dyn_cast<BinaryOperator>(sum.getOperand(side));
      if (product == nullptr || product->getOpcode() != Instruction::FMul || !product->hasAllowContract() ||
          !product->hasOneUse())
        continue;
      Value* factor = product->getOperand(0);
      Value* term = sum.getOperand(1 - side);
      Value*& subtracted = side == 1 ? factor : term;
      if (subtracts) subtracted = builder.CreateFNeg(subtracted);
      return builder.CreateFMA(factor, product->getOperand(1), term);
    }
    return nullptr;
  });
}

}  // namespace pka::compiler::spirv
