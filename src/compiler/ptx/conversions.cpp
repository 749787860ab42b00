// cvt, between all of the integer and float types.
#include "compiler/ptx/float_formats.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

constexpr std::string_view kToInteger = "rni rzi rmi rpi";

// The type's name in CUDA's conversions, such as __uint2float_rz.
const char* cudaName(Type type) {
  if (type.isFloat()) return type.bits == 64 ? "double" : "float";
  if (type.bits == 64) return type.isSigned() ? "ll" : "ull";
  return type.isSigned() ? "int" : "uint";
}

Rounding needRounding(Instruction& in, std::string_view choices) {
  return static_cast<Rounding>(*positionIn(choices, in.takeOne(choices)));
}

// It saturates with or without .sat.
Value* integerFromFloat(Instruction& in, Value* value, Type from, Type to) {
  in.take("sat");
  const Type wide{to.kind, std::max(to.bits, 32U)};
  value = callRounded(in, concat("__", cudaName(from), '2', cudaName(wide)), needRounding(in, kToInteger),
                      in.ir.getIntNTy(wide.bits), {value});
  return convertInteger(in, value, wide, to, true);
}

// Gives a value of the type that `encode` takes, from a double or from an integer.
Value* narrowOrConvert(Instruction& in, Value* value, Type from, Type to, Rounding rounding) {
  auto& ir = in.ir;
  if (!from.isFloat() && from.bits < 64) {
    value = ir.CreateIntCast(value, ir.getInt32Ty(), from.isSigned());
    if (to.bits == 64)
      return from.isSigned() ? ir.CreateSIToFP(value, ir.getDoubleTy()) : ir.CreateUIToFP(value, ir.getDoubleTy());
  }
  const std::string stem = concat("__", cudaName(from), '2', cudaName(to));
  if (to.bits == 16) return callRoundedToOdd(in, stem, {value});
  return callRounded(in, stem, rounding, to.bits == 64 ? ir.getDoubleTy() : ir.getFloatTy(), {value});
}

Value* keepFinite(Instruction& in, Value* value, Type to) {
  auto& ir = in.ir;
  Value* largest = llvm::ConstantFP::get(value->getType(), to.kind == Type::Bfloat ? 0x1.fep127 : 65504);
  Value* isBeyond = ir.CreateFCmpOGT(ir.CreateUnaryIntrinsic(Intrinsic::fabs, value), largest);
  return ir.CreateSelect(isBeyond, ir.CreateCopySign(largest, value), value);
}

// For a pair, the first source becomes the upper half.
Value* convertToFloat(Instruction& in, Type from, Type to, bool flushes) {
  auto& ir = in.ir;
  constexpr Intrinsic::ID kWholeNumbers[] = {Intrinsic::rint, Intrinsic::trunc, Intrinsic::floor, Intrinsic::ceil};
  const bool isInexact = !from.isFloat() || to.bits < from.bits;
  const Rounding rounding = isInexact ? needRounding(in, kRoundings) : takeRounding(in).value_or(Rounding::Nearest);
  const std::optional<Rounding> toWhole = isInexact ? std::nullopt : takeRounding(in, kToInteger);
  const bool staysFinite = to.bits == 16 && in.take("satfinite");
  const Limits limits(in);
  Value* result = ir.getIntN(to.totalBits(), 0);
  for (unsigned part = 0; part < to.parts; ++part) {
    Value* value = in.read(to.parts - part, from);
    if (from.isFloat()) value = decode(in, value, from, flushes && from.bits == 32);
    if (toWhole) value = ir.CreateUnaryIntrinsic(kWholeNumbers[static_cast<int>(*toWhole)], value);
    if (!from.isFloat() || (from.bits == 64 && to.bits < 64)) value = narrowOrConvert(in, value, from, to, rounding);
    if (to.bits == 64) value = ir.CreateFPExt(value, ir.getDoubleTy());
    if (staysFinite) value = keepFinite(in, value, to);
    result =
        in.insert(result, encode(in, limits.apply(in, value), to, flushes && to.bits == 32, rounding), part * to.bits);
  }
  return result;
}

void convert(Instruction& in) {
  constexpr std::string_view kScalars = "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64";
  if (const std::string_view form = in.takeAny("pack tf32 e4m3x2 e5m2x2 e2m1x2 e2m3x2 e3m2x2 ue8m0x2"); !form.empty()) {
    throw Error(concat("cvt.", form, " is not supported"));
  }
  in.allowWiderRegisters();
  const Type to = in.takeType(concat(kScalars, " f16x2 bf16x2")), from = in.takeType(to.parts == 2 ? "f32" : kScalars);
  const bool flushes = (to.isFloat() || from.isFloat()) && in.take("ftz");
  if (to.isFloat()) return in.write(0, convertToFloat(in, from, to, flushes));
  Value* value = in.read(1, from);
  value = from.isFloat() ? integerFromFloat(in, decode(in, value, from, flushes && from.bits == 32), from, to)
                         : convertInteger(in, value, from, to, in.take("sat"));
  in.write(0, value, to.isSigned());
}

}  // namespace

Value* convertInteger(Instruction& in, Value* value, Type from, Type to, bool saturates) {
  auto& ir = in.ir;
  const unsigned fromDigits = from.bits - from.isSigned(), toDigits = to.bits - to.isSigned();
  if (saturates && from.isSigned() && (!to.isSigned() || toDigits < fromDigits)) {
    value = ir.CreateBinaryIntrinsic(Intrinsic::smax, value,
                                     in.constantLike(value, to.isSigned() ? -(1LL << toDigits) : 0));
  }
  if (saturates && toDigits < fromDigits) {
    value = ir.CreateBinaryIntrinsic(from.isSigned() ? Intrinsic::smin : Intrinsic::umin, value,
                                     ir.getInt(llvm::APInt::getLowBitsSet(from.bits, toDigits)));
  }
  return ir.CreateIntCast(value, ir.getIntNTy(to.bits), from.isSigned());
}

std::span<const Rule> conversionRules() {
  static constexpr Rule kRules[] = {{"cvt", convert}};
  return kRules;
}

}  // namespace pka::compiler::ptx
