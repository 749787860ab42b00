// Integers of more than 64 bits cannot be divided, or converted to and from floats, word by word. These operations
// become simpler ones on the same integers, which splitIntegers then takes apart.
#include <llvm/Transforms/Utils/IntegerDivision.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

bool isWide(const Type* type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }

// Converts the highest 64 bits. The lowest of them also stands for all that are dropped, so it is rounded only once.
Value* toFloat(IRBuilderBase& builder, Value* value, Type* result, bool isSigned) {
  Type* type = value->getType();
  Value* isNegative = isSigned ? builder.CreateIsNeg(value) : builder.getFalse();
  Value* size = builder.CreateSelect(isNegative, builder.CreateNeg(value), value);
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, size, builder.getFalse());
  Value* dropped = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                                 ConstantInt::get(type, type->getIntegerBitWidth() - 64), zeros);
  Value* kept = builder.CreateLShr(size, dropped);
  Value* isInexact = builder.CreateICmpNE(builder.CreateShl(kept, dropped), size);
  Value* top = builder.CreateOr(builder.CreateTrunc(kept, builder.getInt64Ty()),
                                builder.CreateZExt(isInexact, builder.getInt64Ty()));
  Value* scaled = callOpenCl(builder, "ldexp",
                             {builder.CreateUIToFP(top, result), builder.CreateTrunc(dropped, builder.getInt32Ty())});
  return builder.CreateSelect(isNegative, builder.CreateFNeg(scaled), scaled);
}

Value* toInteger(IRBuilderBase& builder, const CastInst& conversion) {
  Type* result = conversion.getType();
  if (result->getIntegerBitWidth() > 128)
    refuse(conversion, "SPIR-V cannot convert a float to an integer of more than 128 bits");
  Value* value = conversion.getOperand(0);
  const auto constant = [&](double number) { return ConstantFP::get(value->getType(), number); };
  const auto convert = [&](Value* part) {
    return builder.CreateZExt(builder.CreateFPToUI(part, builder.getInt64Ty()), result);
  };
  Value* size = callOpenCl(builder, "fabs", {value});
  Value* high = callOpenCl(builder, "trunc", {builder.CreateFMul(size, constant(0x1p-64))});
  Value* low = builder.CreateFSub(size, builder.CreateFMul(high, constant(0x1p64)));
  Value* whole = builder.CreateOr(builder.CreateShl(convert(high), 64), convert(low));
  return builder.CreateSelect(builder.CreateFCmpOLT(value, constant(0)), builder.CreateNeg(whole), whole);
}

}  // namespace

void expandWideArithmetic(Compilation& compilation) {
  expandEach<CastInst>(compilation.module, [](IRBuilderBase& builder, CastInst& cast) -> Value* {
    if (isa<FPToSIInst, FPToUIInst>(cast) && isWide(cast.getType())) return toInteger(builder, cast);
    if (!isa<SIToFPInst, UIToFPInst>(cast) || !isWide(cast.getSrcTy())) return nullptr;
    return toFloat(builder, cast.getOperand(0), cast.getType(), isa<SIToFPInst>(cast));
  });
  for (BinaryOperator* operation : instructionsOf<BinaryOperator>(compilation.module)) {
    if (!operation->isIntDivRem() || !isWide(operation->getType())) continue;
    if (operation->getOpcode() == Instruction::UDiv || operation->getOpcode() == Instruction::SDiv) {
      expandDivision(operation);
    } else {
      expandRemainder(operation);
    }
  }
}

}  // namespace pka::compiler::spirv
