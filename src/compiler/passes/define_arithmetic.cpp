// C++ leaves three everyday operations undefined for some operands, and each kind of processor gives its own result, or
// traps. Kernels count on what NVIDIA's GPUs give, so this spells that out:
//
//   - A shift by the width or more shifts every bit out.
//   - A float that is too large for an integer gives the nearest integer that there is.
//   - Division by zero gives all ones, for the remainder too, and the most negative number over -1 gives itself.
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

using llvm::Instruction;

void defineShift(llvm::BinaryOperator& shift, llvm::IRBuilder<>& builder) {
  llvm::Type* type = shift.getType();
  llvm::Value* count = shift.getOperand(1);
  llvm::Constant* last = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  llvm::Value* isInRange = builder.CreateICmpULE(count, last);
  if (const auto* known = llvm::dyn_cast<llvm::Constant>(isInRange); known != nullptr && known->isAllOnesValue())
    return;
  if (shift.getOpcode() == Instruction::AShr) {
    shift.setOperand(1, builder.CreateSelect(isInRange, count, last));
  } else {
    llvm::Value* shifted = builder.CreateBinOp(shift.getOpcode(), shift.getOperand(0), count);
    replaceInstruction(shift, builder.CreateSelect(isInRange, shifted, llvm::Constant::getNullValue(type)));
  }
}

void defineDivision(llvm::BinaryOperator& division, llvm::IRBuilder<>& builder, bool overflowMayTrap) {
  llvm::Type* type = division.getType();
  llvm::Value* dividend = division.getOperand(0);
  llvm::Value* divisor = division.getOperand(1);
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(divisor);
  if (known != nullptr && !known->isZero()) return;
  llvm::Constant* allOnes = llvm::Constant::getAllOnesValue(type);
  llvm::Value* isByZero = builder.CreateIsNull(divisor);
  const bool isSigned = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
  // The new divisor depends only on the old one, so it is still the same for all threads, or in all rounds of a loop.
  llvm::Value* isByMinusOne = overflowMayTrap && isSigned ? builder.CreateICmpEQ(divisor, allOnes) : nullptr;
  llvm::Value* mayTrap = isByMinusOne != nullptr ? builder.CreateOr(isByZero, isByMinusOne) : isByZero;
  llvm::Value* result = builder.CreateBinOp(division.getOpcode(), dividend,
                                            builder.CreateSelect(mayTrap, llvm::ConstantInt::get(type, 1), divisor));
  if (isByMinusOne != nullptr && division.getOpcode() == Instruction::SDiv) {
    result = builder.CreateSelect(isByMinusOne, builder.CreateNeg(dividend), result);
  }
  replaceInstruction(division, builder.CreateSelect(isByZero, allOnes, result));
}

// nvcc converts to a char or a short by way of an int.
void defineConversion(llvm::CastInst& conversion, llvm::IRBuilder<>& builder) {
  using namespace llvm::Intrinsic;
  constexpr ID kConversions[2][2][2] = {{{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}},
                                        {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}}};
  llvm::Type* type = conversion.getType();
  if (type->isVectorTy() || type->getIntegerBitWidth() > 64) return;
  llvm::Value* value = conversion.getOperand(0);
  const bool isDouble = value->getType()->isDoubleTy();
  if (!isDouble) value = builder.CreateFPCast(value, builder.getFloatTy());
  const ID rounding =
      kConversions[isDouble][type->getIntegerBitWidth() > 32][conversion.getOpcode() == Instruction::FPToSI];
  replaceInstruction(conversion, builder.CreateTrunc(builder.CreateIntrinsic(rounding, {value}), type));
}

}  // namespace

void defineArithmetic(Compilation& compilation) {
  const bool isNvidia = compilation.request.target.family == Family::Nvidia;
  for (Instruction* instruction : instructionsOf(compilation.module)) {
    llvm::IRBuilder<> builder(instruction);
    if (instruction->isShift()) {
      defineShift(llvm::cast<llvm::BinaryOperator>(*instruction), builder);
    } else if (instruction->isIntDivRem()) {
      defineDivision(llvm::cast<llvm::BinaryOperator>(*instruction), builder, !isNvidia);
    } else if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
      defineConversion(llvm::cast<llvm::CastInst>(*instruction), builder);
    }
  }
}

}  // namespace pka::compiler
