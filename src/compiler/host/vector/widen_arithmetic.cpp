// Most arithmetic has a vector form that differs only in its types. This also spells out the operations that LLVM would
// otherwise take apart into 32 scalar ones: integer division, and conversions that saturate.
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Type;
using llvm::Value;

// A double holds a 32-bit quotient with room to spare. The added half keeps an exact quotient from being rounded to
// just below itself. Nothing here can trap, whatever the idle lanes hold.
Value* quotientOf32Bits(WarpBuilder& builder, Value* dividend, Value* divisor, bool isSigned) {
  const auto toDouble = [&](Value* number) {
    Type* type = number->getType()->getWithNewType(builder.getDoubleTy());
    return isSigned ? builder.CreateSIToFP(number, type) : builder.CreateUIToFP(number, type);
  };
  Value* top = toDouble(dividend);
  Value* half = llvm::ConstantFP::get(top->getType(), 0.5);
  top = builder.CreateFAdd(top, isSigned ? builder.CreateCopySign(half, top) : half);
  Value* bottom = toDouble(divisor);
  Value* quotient =
      divisor->getType()->isVectorTy()
          ? builder.CreateFDiv(top, bottom)
          : builder.CreateFMul(top,
                               builder.splat(builder.CreateFDiv(llvm::ConstantFP::get(bottom->getType(), 1), bottom)));
  return isSigned ? builder.CreateFPToSI(quotient, dividend->getType())
                  : builder.CreateFPToUI(quotient, dividend->getType());
}

Value* widenDivision(WarpBuilder& builder, Instruction& division) {
  const auto opcode = static_cast<Instruction::BinaryOps>(division.getOpcode());
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const unsigned bits = division.getType()->getIntegerBitWidth();
  Value* dividend = builder.vectorOf(division.getOperand(0));
  Value* divisors = builder.vectorOf(division.getOperand(1));
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
  if (known != nullptr && known->getValue().isStrictlyPositive() && (bits <= 32 || known->getValue().isPowerOf2())) {
    return builder.CreateBinOp(opcode, dividend, divisors);
  }
  if (bits > 64) return nullptr;

  Value* divisor = builder.isUniform(division.getOperand(1)) ? builder.scalarOf(division.getOperand(1)) : divisors;
  const auto byDoubles = [&](bool asSigned) {
    const auto to32 = [&](Value* number) {
      return builder.CreateIntCast(number, number->getType()->getWithNewBitWidth(32), asSigned);
    };
    Value* quotient = quotientOf32Bits(builder, to32(dividend), to32(divisor), asSigned);
    const bool wantsQuotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
    Value* result =
        wantsQuotient ? quotient : builder.CreateSub(to32(dividend), builder.CreateMul(quotient, to32(divisors)));
    return builder.CreateIntCast(result, dividend->getType(), asSigned);
  };
  if (bits <= 32) return byDoubles(isSigned);

  // Most 64-bit numbers are small.
  Value* isLarge = builder.CreateIsNotNull(builder.CreateLShr(builder.CreateOr(dividend, divisors), 31));
  const auto laneByLane = [&] {
    return Values{builder.forEachLane(
        {dividend, divisors}, division.getType(),
        [&](Value*, llvm::ArrayRef<Value*> pair) { return builder.CreateBinOp(opcode, pair[0], pair[1]); })};
  };
  Value* areSmall = builder.CreateNot(builder.isAny(builder.activeAnd(isLarge)));
  return builder.ifElse(areSmall, [&] { return Values{byDoubles(true)}; }, laneByLane).front();
}

Value* widenSaturatingConversion(WarpBuilder& builder, llvm::IntrinsicInst& call) {
  const bool isSigned = call.getIntrinsicID() == llvm::Intrinsic::fptosi_sat;
  const unsigned bits = call.getType()->getIntegerBitWidth();
  Value* number = builder.vectorOf(call.getArgOperand(0));
  if (number->getType()->getScalarType()->is16bitFPTy())
    number = builder.CreateFPExt(number, WarpBuilder::widen(builder.getFloatTy()));
  Type* type = WarpBuilder::widen(call.getType());
  const double end = std::ldexp(1.0, static_cast<int>(bits) - static_cast<int>(isSigned));
  const auto isAtLeast = [&](double bound) {
    return builder.CreateFCmpOGE(number, llvm::ConstantFP::get(number->getType(), bound));
  };
  const auto integer = [&](const llvm::APInt& value) { return llvm::ConstantInt::get(type, value); };

  Value* result = isSigned ? builder.CreateFPToSI(number, type) : builder.CreateFPToUI(number, type);
  if (isSigned) {
    result = builder.CreateSelect(isAtLeast(-end), result, integer(llvm::APInt::getSignedMinValue(bits)));
    result = builder.CreateSelect(builder.CreateFCmpORD(number, number), result, integer(llvm::APInt(bits, 0)));
  } else {
    result = builder.CreateSelect(isAtLeast(0), result, integer(llvm::APInt(bits, 0)));
  }
  const llvm::APInt largest = isSigned ? llvm::APInt::getSignedMaxValue(bits) : llvm::APInt::getMaxValue(bits);
  return builder.CreateSelect(isAtLeast(end), integer(largest), result);
}

// The x of a 1 / sqrt(x) that need not be exact, or else null.
Value* radicandOf(Instruction& instruction) {
  using namespace llvm::PatternMatch;
  Value* radicand = nullptr;
  const bool matches =
      instruction.getType()->isFloatTy() && match(&instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value(radicand))));
  return matches && instruction.hasAllowReciprocal() ? radicand : nullptr;
}

// One step of Newton's method brings the estimate y within a unit in the last place. For 0 and infinity the step gives
// NaN, and y is already right.
Value* reciprocalRootByAvx512(WarpBuilder& builder, Value* x) {
  Values halves;
  for (const unsigned first : {0U, kWarpSize / 2}) {
    Value* half = builder.slice(x, first, kWarpSize / 2);
    halves.push_back(
        builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_rsqrt14_ps_512, {half, half, builder.getInt16(0xffff)}));
  }
  Value* y = builder.concatenate(halves);
  const auto number = [&](double value) { return llvm::ConstantFP::get(x->getType(), value); };
  Value* error = builder.CreateFMA(builder.CreateFNeg(builder.CreateFMul(x, y)), y, number(1));
  Value* better = builder.CreateFMA(builder.CreateFMul(y, number(0.5)), error, y);
  return builder.CreateSelect(builder.CreateFCmpORD(error, error), better, y);
}

Value* widenIntrinsic(WarpBuilder& builder, llvm::IntrinsicInst& call) {
  const llvm::Intrinsic::ID id = call.getIntrinsicID();
  if (!llvm::isTriviallyVectorizable(id) || call.getType()->getScalarSizeInBits() > 64) return nullptr;
  if (id == llvm::Intrinsic::fptosi_sat || id == llvm::Intrinsic::fptoui_sat)
    return widenSaturatingConversion(builder, call);
  Values arguments;
  for (const auto [index, argument] : llvm::enumerate(call.args())) {
    const bool staysScalar = llvm::isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
    if (staysScalar && !builder.isUniform(argument)) return nullptr;
    arguments.push_back(staysScalar ? builder.scalarOf(argument) : builder.vectorOf(argument));
  }
  llvm::CallInst* wide = builder.CreateIntrinsic(WarpBuilder::widen(call.getType()), id, arguments);
  if (llvm::isa<llvm::FPMathOperator>(call)) wide->copyFastMathFlags(&call);
  return builder.foldConstant(wide);
}

}  // namespace

Value* widenArithmetic(WarpBuilder& builder, Instruction& instruction) {
  if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) return widenIntrinsic(builder, *intrinsic);
  if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) return widenMathCall(builder, *call);
  if (instruction.mayReadOrWriteMemory()) return nullptr;
  if (instruction.isIntDivRem()) return widenDivision(builder, instruction);
  if (Value* radicand = radicandOf(instruction); radicand != nullptr && builder.variant.isAvx512()) {
    return reciprocalRootByAvx512(builder, builder.vectorOf(radicand));
  }

  const auto vector = [&](unsigned operand) { return builder.vectorOf(instruction.getOperand(operand)); };
  if (llvm::isa<llvm::SelectInst>(instruction) && instruction.getType()->isAggregateType()) {
    Value* condition = vector(0);
    Value* chosen = vector(1);
    return builder.blend(condition, chosen, vector(2));
  }
  // An address's uniform parts, and a select's uniform condition, can stay scalars.
  Values operands;
  for (const llvm::Use& operand : instruction.operands()) {
    const bool mayStay = llvm::isa<llvm::GetElementPtrInst>(instruction) ||
                         (llvm::isa<llvm::SelectInst>(instruction) && operand.getOperandNo() == 0);
    operands.push_back(mayStay && builder.isUniform(operand) ? builder.scalarOf(operand)
                                                             : vector(operand.getOperandNo()));
  }
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    Value* wide =
        builder.CreateGEP(address->getSourceElementType(), operands[0], llvm::ArrayRef(operands).drop_front());
    return wide->getType()->isVectorTy() ? wide : builder.splat(wide);
  }
  Instruction* wide = instruction.clone();
  wide->mutateType(WarpBuilder::widen(instruction.getType()));
  for (const auto [index, operand] : llvm::enumerate(operands)) wide->setOperand(index, operand);
  wide->dropUnknownNonDebugMetadata();
  wide->setDebugLoc({});
  return builder.foldConstant(builder.Insert(wide));
}

}  // namespace pka::compiler::host
