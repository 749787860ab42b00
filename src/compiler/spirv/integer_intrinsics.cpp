// LLVM's intrinsics for integers become plain instructions, which work for any width. Drivers find the patterns again.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

// Reverses the order of the groups of `unit` bits, by swapping ever larger neighbours.
Value* reverseGroups(IRBuilderBase& builder, Value* value, unsigned unit) {
  const unsigned bits = std::bit_ceil(bitsOf(value));
  Value* result = builder.CreateZExt(value, builder.getIntNTy(bits));
  for (unsigned span = unit; span < bits; span *= 2) {
    const APInt lowHalves = APInt::getSplat(bits, APInt::getLowBitsSet(2 * span, span));
    Value* down = builder.CreateAnd(builder.CreateLShr(result, span), lowHalves);
    result = builder.CreateOr(builder.CreateShl(builder.CreateAnd(result, lowHalves), span), down);
  }
  return builder.CreateTrunc(builder.CreateLShr(result, bits - bitsOf(value)), value->getType());
}

Value* countOnes(IRBuilderBase& builder, Value* value) {
  if (isNativeWidth(bitsOf(value))) return callOpenCl(builder, "popcount", {value});
  Value* count = builder.getInt64(0);
  for (unsigned start = 0; start < bitsOf(value); start += 64) {
    Value* word = builder.CreateZExtOrTrunc(builder.CreateLShr(value, start), builder.getInt64Ty());
    count = builder.CreateAdd(countOnes(builder, word), count);
  }
  return builder.CreateZExtOrTrunc(count, value->getType());
}

Value* countLeadingZeros(IRBuilderBase& builder, Value* value) {
  if (isNativeWidth(bitsOf(value))) return callOpenCl(builder, "clz", {value});
  for (unsigned span = 1; span < bitsOf(value); span *= 2)
    value = builder.CreateOr(value, builder.CreateLShr(value, span));
  return countOnes(builder, builder.CreateNot(value));
}

Value* funnelShift(IRBuilderBase& builder, Value* high, Value* low, Value* count, bool left) {
  Constant* bits = ConstantInt::get(high->getType(), bitsOf(high));
  count = builder.CreateURem(count, bits);
  Value* rest = builder.CreateSub(bits, count);
  Value* up = builder.CreateShl(high, left ? count : rest);
  Value* shifted = builder.CreateOr(up, builder.CreateLShr(low, left ? rest : count));
  return builder.CreateSelect(builder.CreateIsNull(count), left ? high : low, shifted);
}

Value* hasOverflowed(IRBuilderBase& builder, const BinaryOpIntrinsic& call, Value* result) {
  Value* left = call.getLHS();
  Value* right = call.getRHS();
  if (call.getBinaryOp() == Instruction::Mul) {
    const auto widen = [&](Value* value) {
      return builder.CreateIntCast(value, left->getType()->getExtendedType(), call.isSigned());
    };
    Value* wideLeft = widen(left);
    Value* exact = builder.CreateMul(wideLeft, widen(right));
    return builder.CreateICmpNE(exact, widen(result));
  }
  const bool adds = call.getBinaryOp() == Instruction::Add;
  if (!call.isSigned()) return builder.CreateICmpULT(adds ? result : left, right);
  Value* wentBack = builder.CreateICmp(adds ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT, result, left);
  return builder.CreateXor(wentBack, builder.CreateIsNeg(right));
}

Value* saturate(IRBuilderBase& builder, const SaturatingInst& call) {
  const unsigned bits = bitsOf(&call);
  Value* result = builder.CreateBinOp(call.getBinaryOp(), call.getLHS(), call.getRHS());
  Value* limit =
      builder.getInt(call.getBinaryOp() == Instruction::Add ? APInt::getMaxValue(bits) : APInt::getZero(bits));
  if (call.isSigned()) limit = builder.CreateXor(builder.CreateAShr(result, bits - 1), APInt::getSignMask(bits));
  return builder.CreateSelect(hasOverflowed(builder, call, result), limit, result);
}

Value* expandIntegerIntrinsic(IRBuilderBase& builder, IntrinsicInst& call) {
  const SmallVector<Value*> in(call.args());
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call)) {
    return builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), in[0], in[1]), in[0], in[1]);
  }
  if (const auto* order = dyn_cast<CmpIntrinsic>(&call)) {
    Value* above = builder.CreateZExt(builder.CreateICmp(order->getGTPredicate(), in[0], in[1]), call.getType());
    return builder.CreateSelect(builder.CreateICmp(order->getLTPredicate(), in[0], in[1]),
                                Constant::getAllOnesValue(call.getType()), above);
  }
  if (const auto* saturating = dyn_cast<SaturatingInst>(&call)) return saturate(builder, *saturating);
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::abs:
      return builder.CreateSelect(builder.CreateIsNeg(in[0]), builder.CreateNeg(in[0]), in[0]);
    case Intrinsic::bitreverse:
      return reverseGroups(builder, in[0], 1);
    case Intrinsic::bswap:
      return reverseGroups(builder, in[0], 8);
    case Intrinsic::ctpop:
      return countOnes(builder, in[0]);
    case Intrinsic::ctlz:
      return countLeadingZeros(builder, in[0]);
    case Intrinsic::cttz:
      return countOnes(builder, builder.CreateNot(builder.CreateOr(in[0], builder.CreateNeg(in[0]))));
    case Intrinsic::fshl:
    case Intrinsic::fshr:
      return funnelShift(builder, in[0], in[1], in[2], id == Intrinsic::fshl);
    case Intrinsic::ptrmask: {
      Value* cleared = builder.CreateAnd(builder.CreatePtrToInt(in[0], in[1]->getType()), builder.CreateNot(in[1]));
      return builder.CreatePtrAdd(in[0], builder.CreateNeg(cleared));
    }
    default:
      return nullptr;
  }
}

}  // namespace

void expandOverflowChecks(Compilation& compilation) {
  expandEach<WithOverflowInst>(compilation.module, [](IRBuilderBase& builder, const WithOverflowInst& call) {
    Value* result = builder.CreateBinOp(call.getBinaryOp(), call.getLHS(), call.getRHS());
    return makePair(builder, result, hasOverflowed(builder, call, result));
  });
}

void expandIntegerIntrinsics(Compilation& compilation) {
  expandEach<IntrinsicInst>(compilation.module, expandIntegerIntrinsic);
}

}  // namespace pka::compiler::spirv
