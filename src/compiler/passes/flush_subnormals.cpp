// --ftz=true makes float arithmetic take subnormal numbers for zero. NVIDIA's instructions have a form that does so.
// For the other targets this pass spells it out, which is slower than leaving the option out but gives nvcc's results.
#include "compiler/passes/flush_subnormals.h"

#include <llvm/IR/IntrinsicInst.h>

#include <cfloat>

#include "compiler/ir/functions.h"

namespace pka::compiler {
namespace {

bool isArithmetic(const llvm::Instruction& instruction) {
  using namespace llvm::Intrinsic;
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    return llvm::is_contained({fma, fmuladd, sqrt, minnum, maxnum, floor, ceil}, call->getIntrinsicID());
  }
  return llvm::isa<llvm::BinaryOperator, llvm::FCmpInst, llvm::FPExtInst, llvm::FPTruncInst>(instruction);
}

// A product that is fused with its sum is never rounded, so it is not flushed.
bool isFusedProduct(const llvm::Value& value) {
  const auto* product = llvm::dyn_cast<llvm::Instruction>(&value);
  if (product == nullptr || product->getOpcode() != llvm::Instruction::FMul || !product->hasAllowContract() ||
      !product->hasOneUse())
    return false;
  const unsigned use = product->user_back()->getOpcode();
  return use == llvm::Instruction::FAdd || use == llvm::Instruction::FSub;
}

void flush(llvm::Use& use) {
  llvm::Value* value = use.get();
  if (!value->getType()->isFloatTy() || isFusedProduct(*value)) return;
  llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(use.getUser()));
  llvm::Value* isTiny = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value),
                                              llvm::ConstantFP::get(value->getType(), FLT_MIN));
  use.set(
      builder.CreateSelect(isTiny, builder.CreateCopySign(llvm::ConstantFP::getZero(value->getType()), value), value));
}

}  // namespace

void flushSubnormals(Compilation& compilation) {
  for (llvm::Instruction* instruction : instructionsOf(compilation.module)) {
    if (!isArithmetic(*instruction)) continue;
    for (llvm::Use& operand : instruction->operands()) flush(operand);
    if (!instruction->getType()->isFloatTy() || isFusedProduct(*instruction)) continue;
    // All users take the result from one copy, which is then flushed.
    flush(freezeResult(*instruction)->getOperandUse(0));
  }
}

}  // namespace pka::compiler
