// Float arithmetic. An explicit rounding goes to the device library, whose functions are never fused or approximated.
#include "compiler/ptx/float_formats.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

constexpr std::string_view kFloats = "f32 f64 f16 f16x2 bf16 bf16x2";

Value* flushSubnormal(Instruction& in, Value* bits, Type type) {
  auto& ir = in.ir;
  const unsigned fractionBits = type.kind == Type::Bfloat ? 7 : type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
  Value* isTiny = ir.CreateIsNull(ir.CreateAnd(bits, llvm::APInt::getBitsSet(type.bits, fractionBits, type.bits - 1)));
  return ir.CreateSelect(isTiny, ir.CreateAnd(bits, llvm::APInt::getSignMask(type.bits)), bits);
}

// Applies `compute` to each part of the sources, and handles the modifiers that all float instructions share.
void forEachPart(Instruction& in, Type type, std::size_t sourceCount,
                 llvm::function_ref<Value*(llvm::ArrayRef<Value*>)> compute) {
  const bool flushes = in.take("ftz");
  const Limits limits(in);
  Value* result = in.ir.getIntN(type.totalBits(), 0);
  for (unsigned first = 0; first < type.totalBits(); first += type.bits) {
    llvm::SmallVector<Value*, 3> sources;
    for (std::size_t i = 1; i <= sourceCount; ++i) {
      sources.push_back(decode(in, in.extract(in.read(i, type), first, type.bits), type, flushes));
    }
    result = in.insert(result, encode(in, limits.apply(in, compute(sources)), type, flushes), first);
  }
  in.write(0, result);
}

Value* allowApproximation(Value* value) {
  auto* instruction = llvm::cast<llvm::Instruction>(value);
  instruction->setHasApproxFunc(true);
  instruction->setHasAllowReciprocal(true);
  return value;
}

Value* approximate(Instruction& in, Type type, llvm::ArrayRef<Value*> x) {
  auto& ir = in.ir;
  llvm::Type* result = x[0]->getType();
  if (in.opcode() == "rcp") return allowApproximation(ir.CreateFDiv(llvm::ConstantFP::get(result, 1), x[0]));
  if (in.opcode() == "sqrt") return allowApproximation(ir.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x[0]));
  constexpr const char* kFunctions[] = {"__fdividef", "rsqrtf", "exp2f", "__log2f", "__sinf", "__cosf", "__tanhf"};
  const unsigned function = *positionIn("div rsqrt ex2 lg2 sin cos tanh", in.opcode());
  return in.call(type.bits == 64 ? "rsqrt" : kFunctions[function], result, x);
}

void approximation(Instruction& in) {
  in.takeOne("approx");
  const bool hasDouble = in.opcode() == "rcp" || in.opcode() == "rsqrt";
  const bool hasHalves = in.opcode() == "ex2" || in.opcode() == "tanh";
  const Type type = in.takeType(hasDouble ? "f32 f64" : hasHalves ? "f32 f16 f16x2 bf16 bf16x2" : "f32");
  forEachPart(in, type, in.opcode() == "div" ? 2 : 1, [&](auto x) { return approximate(in, type, x); });
}

void callArithmetic(Instruction& in, Type type, Rounding rounding) {
  const bool isFused = in.opcode() == "fma" || in.opcode() == "mad";
  const bool isUnary = in.opcode() == "rcp" || in.opcode() == "sqrt";
  const std::string stem =
      isFused ? (type.bits == 64 ? "__fma" : "__fmaf") : concat(type.bits == 64 ? "__d" : "__f", in.opcode());
  // A float has enough bits that rounding a sum twice does no harm. A bfloat product may be subnormal as a float.
  const bool needsOdd = type.bits == 16 && (isFused || (in.opcode() == "mul" && type.kind == Type::Bfloat));
  forEachPart(in, type,
              isFused   ? 3
              : isUnary ? 1
                        : 2,
              [&](auto x) {
                return needsOdd ? callRoundedToOdd(in, stem, x) : callRounded(in, stem, rounding, x[0]->getType(), x);
              });
}

void arithmetic(Instruction& in) {
  const Type type = in.takeType(kFloats);
  callArithmetic(in, type, takeRounding(in, type.bits == 16 ? "rn" : kRoundings).value_or(Rounding::Nearest));
}

// div, rcp and sqrt are either rounded or approximate.
void quotientOrRoot(Instruction& in) {
  const std::optional<Rounding> rounding =
      in.opcode() == "div" && in.take("full") ? Rounding::Nearest : takeRounding(in);
  if (!rounding) return approximation(in);
  callArithmetic(in, in.takeType("f32 f64"), *rounding);
}

void changeFloatSign(Instruction& in) {
  auto& ir = in.ir;
  forEachPart(in, in.takeType(kFloats), in.opcode() == "copysign" ? 2 : 1, [&](auto x) -> Value* {
    if (in.opcode() == "copysign") return ir.CreateCopySign(x[1], x[0]);
    return in.opcode() == "neg" ? ir.CreateFNeg(x[0]) : ir.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x[0]);
  });
}

// A NaN loses unless the modifier .NaN is given, and -0 is less than +0.
void floatMinOrMax(Instruction& in) {
  auto& ir = in.ir;
  const bool isMax = in.opcode() == "max", nanWins = in.take("NaN");
  forEachPart(in, in.takeType(kFloats), 2, [&](auto x) {
    Value* isNegative = ir.CreateIsNeg(ir.CreateBitCast(x[0], ir.getIntNTy(x[0]->getType()->getScalarSizeInBits())));
    Value* isEqual = ir.CreateFCmpOEQ(x[0], x[1]);
    Value* isLess = ir.CreateSelect(isEqual, isNegative, ir.CreateFCmpOLT(x[0], x[1]));
    Value* ordered = ir.CreateSelect(isLess, x[isMax], x[!isMax]);
    Value* unordered = nanWins ? llvm::ConstantFP::getNaN(x[0]->getType(), false, ~0ULL)
                               : ir.CreateSelect(ir.CreateFCmpUNO(x[0], x[0]), x[1], x[0]);
    return ir.CreateSelect(ir.CreateFCmpUNO(x[0], x[1]), unordered, ordered);
  });
}

void classify(Instruction& in) {
  constexpr std::string_view kTests = "finite infinite number notanumber normal subnormal";
  // PTX counts the zeros as normal.
  constexpr unsigned kClasses[] = {
      llvm::fcFinite,   llvm::fcInf, llvm::fcAllFlags & ~llvm::fcNan, llvm::fcNan, llvm::fcNormal | llvm::fcZero,
      llvm::fcSubnormal};
  const unsigned test = *positionIn(kTests, in.takeOne(kTests));
  const Type type = in.takeType("f32 f64");
  in.write(0, in.ir.createIsFPClass(decode(in, in.read(1, type), type, false), kClasses[test]));
}

}  // namespace

std::optional<Rounding> takeRounding(Instruction& in, std::string_view choices) {
  const std::optional<unsigned> position = positionIn(choices, in.takeAny(choices));
  return position ? std::optional(static_cast<Rounding>(*position)) : std::nullopt;
}

Value* callRounded(Instruction& in, std::string_view stem, Rounding rounding, llvm::Type* result,
                   llvm::ArrayRef<Value*> arguments) {
  constexpr const char* kSuffixes[] = {"_rn", "_rz", "_rd", "_ru"};
  return in.call(concat(stem, kSuffixes[static_cast<int>(rounding)]), result, arguments);
}

Value* callRoundedToOdd(Instruction& in, std::string_view stem, llvm::ArrayRef<Value*> arguments) {
  auto& ir = in.ir;
  Value* below = callRounded(in, stem, Rounding::Down, ir.getFloatTy(), arguments);
  Value* above = callRounded(in, stem, Rounding::Up, ir.getFloatTy(), arguments);
  return ir.CreateSelect(in.extract(ir.CreateBitCast(below, ir.getInt32Ty()), 0, 1), below, above);
}

Value* decode(Instruction& in, Value* bits, Type type, bool flushes) {
  if (flushes) bits = flushSubnormal(in, bits, type);
  if (type.bits == 16) return in.call(concat("__pka_", formatName(type), "_to_float"), in.ir.getFloatTy(), {bits});
  return in.ir.CreateBitCast(bits, type.bits == 32 ? in.ir.getFloatTy() : in.ir.getDoubleTy());
}

Value* encode(Instruction& in, Value* value, Type type, bool flushes, Rounding rounding) {
  auto& ir = in.ir;
  Value* bits = type.bits == 16 ? in.call(concat("__pka_float_to_", formatName(type)), ir.getInt16Ty(),
                                          {value, ir.getInt32(static_cast<int>(rounding))})
                                : ir.CreateBitCast(value, ir.getIntNTy(type.bits));
  return flushes ? flushSubnormal(in, bits, type) : bits;
}

// .sat turns a NaN into 0, and .relu keeps it.
Value* Limits::apply(Instruction& in, Value* value) const {
  auto& ir = in.ir;
  Value* zero = llvm::ConstantFP::get(value->getType(), 0);
  Value* one = llvm::ConstantFP::get(value->getType(), 1);
  if (toPositive_) value = ir.CreateSelect(ir.CreateFCmpUGT(value, zero), value, zero);
  if (!toUnit_) return value;
  value = ir.CreateSelect(ir.CreateFCmpOGT(value, zero), value, zero);
  return ir.CreateSelect(ir.CreateFCmpOLT(value, one), value, one);
}

std::span<const Rule> floatRules() {
  static constexpr Rule kRules[] = {{"add sub mul fma mad", arithmetic},
                                    {"div rcp sqrt", quotientOrRoot},
                                    {"rsqrt ex2 lg2 sin cos tanh", approximation},
                                    {"abs neg copysign", changeFloatSign},
                                    {"min max", floatMinOrMax},
                                    {"testp", classify}};
  return kRules;
}

}  // namespace pka::compiler::ptx
