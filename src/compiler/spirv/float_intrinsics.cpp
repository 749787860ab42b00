// LLVM's intrinsics for floats become OpenCL's functions, or plain instructions where OpenCL has none with their
// meaning.
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

// Empty if OpenCL has no function with the same arguments and meaning.
StringRef openClName(const IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
    case Intrinsic::sqrt:
      return call.hasApproxFunc() && call.getType()->isFloatTy() ? "native_sqrt" : "sqrt";
    case Intrinsic::fmuladd:
      return "fma";
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven:
      return "rint";
    case Intrinsic::minnum:
    case Intrinsic::minimumnum:
      return "fmin";
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum:
      return "fmax";
    case Intrinsic::powi:
      return "pown";
    default:
      const StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).drop_front(StringRef("llvm.").size());
      return is_contained({"acos",  "asin", "atan",  "atan2", "ceil", "copysign", "cos",  "cosh",  "exp",
                           "exp10", "exp2", "fabs",  "floor", "fma",  "ldexp",    "log",  "log10", "log2",
                           "pow",   "rint", "round", "sin",   "sinh", "tan",      "tanh", "trunc"},
                          name)
                 ? name
                 : "";
  }
}

Value* asInteger(IRBuilderBase& builder, Value* value) {
  return builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits()));
}

// Without its sign, each class of floats is a range of integers.
Value* isInClass(IRBuilderBase& builder, Value* value, FPClassTest classes) {
  const fltSemantics& format = value->getType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt zero = APInt::getZero(infinity.getBitWidth());
  const APInt sign = APInt::getSignMask(infinity.getBitWidth());
  const std::array starts{zero,     zero + 1,     APFloat::getSmallestNormalized(format).bitcastToAPInt(),
                          infinity, infinity + 1, APFloat::getQNaN(format).bitcastToAPInt(),
                          sign};
  constexpr std::array kPositive{fcPosZero, fcPosSubnormal, fcPosNormal, fcPosInf, fcSNan, fcQNan};
  Value* bits = asInteger(builder, value);
  Value* found = builder.getFalse();
  for (const auto [i, positive] : enumerate(kPositive)) {
    for (const bool isNegative : {false, true}) {
      if ((classes & (isNegative ? fneg(positive) : positive)) == fcNone) continue;
      Value* distance = builder.CreateSub(bits, builder.getInt(isNegative ? starts[i] | sign : starts[i]));
      found = builder.CreateOr(builder.CreateICmpULT(distance, builder.getInt(starts[i + 1] - starts[i])), found);
    }
  }
  return found;
}

Value* convertWithSaturation(IRBuilderBase& builder, Value* value, Type* type, bool isSigned) {
  const unsigned bits = type->getIntegerBitWidth();
  const double limit = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  Value* result = isSigned ? builder.CreateFPToSI(value, type) : builder.CreateFPToUI(value, type);
  result = builder.CreateSelect(builder.CreateFCmpOGE(value, ConstantFP::get(value->getType(), limit)),
                                builder.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)),
                                result);
  result =
      builder.CreateSelect(builder.CreateFCmpULE(value, ConstantFP::get(value->getType(), isSigned ? -limit : 0)),
                           builder.getInt(isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits)), result);
  return isSigned ? builder.CreateSelect(builder.CreateFCmpUNO(value, value), Constant::getNullValue(type), result)
                  : result;
}

// A NaN wins, and -0 is less than +0.
Value* strictExtreme(IRBuilderBase& builder, Value* first, Value* second, bool isMinimum) {
  Value* isLess =
      builder.CreateSelect(builder.CreateFCmpOEQ(first, second), builder.CreateIsNeg(asInteger(builder, first)),
                           builder.CreateFCmpOLT(first, second));
  Value* extreme = builder.CreateSelect(isLess, isMinimum ? first : second, isMinimum ? second : first);
  return builder.CreateSelect(builder.CreateFCmpUNO(first, second), ConstantFP::getQNaN(first->getType()), extreme);
}

Value* splitOffExponent(IRBuilderBase& builder, Value* value) {
  Value* isOrdinary = builder.createIsFPClass(value, fcNormal | fcSubnormal);
  Value* exponent = builder.CreateAdd(callOpenCl(builder, "ilogb", {value}, builder.getInt32Ty()), builder.getInt32(1));
  exponent = builder.CreateSelect(isOrdinary, exponent, builder.getInt32(0));
  return makePair(builder, builder.CreateLdexp(value, builder.CreateNeg(exponent)), exponent);
}

Value* splitOffFraction(IRBuilderBase& builder, Value* value) {
  Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, value);
  Value* fraction = builder.CreateSelect(builder.CreateFCmpOEQ(whole, value), ConstantFP::getZero(value->getType()),
                                         builder.CreateFSub(value, whole));
  return makePair(builder, builder.CreateCopySign(fraction, value), whole);
}

Value* expandFloatIntrinsic(IRBuilderBase& builder, IntrinsicInst& call) {
  const SmallVector<Value*> arguments(call.args());
  if (const StringRef name = openClName(call); !name.empty()) return callOpenCl(builder, name, arguments);
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::canonicalize:
    case Intrinsic::arithmetic_fence:
      return arguments[0];
    case Intrinsic::is_fpclass:
      return isInClass(builder, arguments[0],
                       static_cast<FPClassTest>(cast<ConstantInt>(arguments[1])->getZExtValue()));
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
      return convertWithSaturation(builder, arguments[0], call.getType(), id == Intrinsic::fptosi_sat);
    case Intrinsic::lrint:
    case Intrinsic::llrint:
      return convertWithSaturation(builder, callOpenCl(builder, "rint", arguments), call.getType(), true);
    case Intrinsic::lround:
    case Intrinsic::llround:
      return convertWithSaturation(builder, callOpenCl(builder, "round", arguments), call.getType(), true);
    case Intrinsic::minimum:
    case Intrinsic::maximum:
      return strictExtreme(builder, arguments[0], arguments[1], id == Intrinsic::minimum);
    default:
      return nullptr;
  }
}

}  // namespace

void expandFloatPairs(Compilation& compilation) {
  expandEach<IntrinsicInst>(compilation.module, [](IRBuilderBase& builder, IntrinsicInst& call) -> Value* {
    switch (call.getIntrinsicID()) {
      case Intrinsic::frexp:
        return splitOffExponent(builder, call.getArgOperand(0));
      case Intrinsic::modf:
        return splitOffFraction(builder, call.getArgOperand(0));
      case Intrinsic::sincos: {
        Value* sine = builder.CreateUnaryIntrinsic(Intrinsic::sin, call.getArgOperand(0));
        return makePair(builder, sine, builder.CreateUnaryIntrinsic(Intrinsic::cos, call.getArgOperand(0)));
      }
      default:
        return nullptr;
    }
  });
}

void expandFloatIntrinsics(Compilation& compilation) {
  expandEach<IntrinsicInst>(compilation.module, expandFloatIntrinsic);
  expandEach<BinaryOperator>(compilation.module, [](IRBuilderBase& builder, BinaryOperator& operation) -> Value* {
    const std::array operands{operation.getOperand(0), operation.getOperand(1)};
    if (operation.getOpcode() == Instruction::FRem) return callOpenCl(builder, "fmod", operands);
    const bool isFast =
        operation.getOpcode() == Instruction::FDiv && operation.hasApproxFunc() && operation.getType()->isFloatTy();
    return isFast ? callOpenCl(builder, "native_divide", operands) : nullptr;
  });
}

}  // namespace pka::compiler::spirv
