// Integer arithmetic, with its carries.
#include "compiler/ptx/across_calls.h"
#include "compiler/ptx/instruction.h"

namespace pka::compiler::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

constexpr std::string_view kIntegers = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view kIntegersAndPairs = "u16 u32 u64 s16 s32 s64 u16x2 s16x2";

// The GPU subtracts by adding the complement and 1, so after a subtraction the flag is set if there was no borrow. That
// shows when a chain mixes additions and subtractions.
Value* addWithCarry(Instruction& in, Value* a, Value* b, bool subtracts) {
  auto& ir = in.ir;
  const bool readsCarry = in.opcode().ends_with('c');
  if (in.take("cc")) {
    Value* carry = readsCarry ? in.call(kReadCarry, ir.getInt1Ty()) : ir.getInt1(subtracts);
    Value* partial = ir.CreateAdd(a, subtracts ? ir.CreateNot(b) : b);
    Value* sum = ir.CreateAdd(partial, ir.CreateZExt(carry, a->getType()));
    in.call(kWriteCarry, ir.getVoidTy(), {ir.CreateOr(ir.CreateICmpULT(partial, a), ir.CreateICmpULT(sum, partial))});
    return sum;
  }
  if (readsCarry) {
    Value* carry = ir.CreateZExt(in.call(kReadCarry, ir.getInt1Ty()), a->getType());
    return ir.CreateAdd(ir.CreateAdd(a, subtracts ? ir.CreateNot(b) : b), carry);
  }
  if (in.take("sat")) return ir.CreateBinaryIntrinsic(subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, a, b);
  return subtracts ? ir.CreateSub(a, b) : ir.CreateAdd(a, b);
}

void add(Instruction& in) {
  const Type type = in.takeType(in.opcode() == "add" ? kIntegersAndPairs : kIntegers);
  Value* a = in.read(1, type);
  Value* b = in.read(2, type);
  in.write(0, type.parts == 2 ? in.call("__vadd2", a->getType(), {a, b})
                              : addWithCarry(in, a, b, in.opcode().starts_with("sub")));
}

// mul, mad and their 24-bit forms.
void multiply(Instruction& in) {
  auto& ir = in.ir;
  const bool is24 = in.opcode().ends_with("24");
  const std::string_view part = in.takeOne(is24 ? "lo hi" : "lo hi wide");
  const Type type = in.takeType(is24 ? "u32 s32" : part == "wide" ? "u16 u32 s16 s32" : kIntegers);
  const auto factor = [&](std::size_t index) {
    Value* value = in.read(index, type);
    if (!is24) return value;
    return type.isSigned() ? ir.CreateAShr(ir.CreateShl(value, 8), 8) : ir.CreateAnd(value, 0xffffff);
  };
  Value* a = factor(1);
  Value* b = factor(2);
  Value* product = nullptr;
  if (part == "lo") {
    product = ir.CreateMul(a, b);
  } else if (type.bits == 64) {
    product = in.call(type.isSigned() ? "__mul64hi" : "__umul64hi", a->getType(), {a, b});
  } else {
    llvm::Type* wide = ir.getIntNTy(2 * type.bits);
    product = ir.CreateMul(ir.CreateIntCast(a, wide, type.isSigned()), ir.CreateIntCast(b, wide, type.isSigned()));
    if (part == "hi") product = in.extract(product, is24 ? 16 : type.bits, type.bits);
  }
  const Type result{type.kind, product->getType()->getIntegerBitWidth()};
  in.write(0, in.opcode().starts_with("mad") ? addWithCarry(in, product, in.read(3, result), false) : product);
}

void divide(Instruction& in) {
  using Op = llvm::Instruction;
  const Type type = in.takeType(kIntegers);
  const auto quotient = type.isSigned() ? Op::SDiv : Op::UDiv, remainder = type.isSigned() ? Op::SRem : Op::URem;
  Value* a = in.read(1, type);
  in.write(0, in.ir.CreateBinOp(in.opcode() == "div" ? quotient : remainder, a, in.read(2, type)));
}

void changeSign(Instruction& in) {
  auto& ir = in.ir;
  Value* a = in.read(1, in.takeType("s16 s32 s64"));
  in.write(0, in.opcode() == "neg" ? ir.CreateNeg(a) : ir.CreateBinaryIntrinsic(Intrinsic::abs, a, ir.getFalse()));
}

void minOrMax(Instruction& in) {
  const Type type = in.takeType(kIntegersAndPairs);
  Value* a = in.read(1, type);
  Value* result = extreme(in, in.opcode() == "max", type, a, in.read(2, type));
  in.write(0, in.take("relu") ? extreme(in, true, type, result, in.constantLike(a, 0)) : result);
}

void sumOfDistance(Instruction& in) {
  const Type type = in.takeType(kIntegers);
  Value* a = in.read(1, type);
  Value* b = in.read(2, type);
  Value* greater = extreme(in, true, type, a, b);
  Value* distance = in.ir.CreateSub(greater, extreme(in, false, type, a, b));
  in.write(0, in.ir.CreateAdd(distance, in.read(3, type)));
}

void dotProduct(Instruction& in) {
  auto& ir = in.ir;
  const unsigned count = in.opcode() == "dp4a" ? 4 : 2, aBits = 32 / count;
  const unsigned firstByte = count == 2 && in.takeOne("lo hi") == "hi" ? 2 : 0;
  const Type aType = in.takeType("u32 s32"), bType = in.takeType("u32 s32");
  Value* a = in.read(1, aType);
  Value* b = in.read(2, bType);
  Value* sum = in.read(3, kB32);
  for (unsigned i = 0; i < count; ++i) {
    Value* x = ir.CreateIntCast(in.extract(a, i * aBits, aBits), ir.getInt32Ty(), aType.isSigned());
    Value* y = ir.CreateIntCast(in.extract(b, (firstByte + i) * 8, 8), ir.getInt32Ty(), bType.isSigned());
    sum = ir.CreateAdd(sum, ir.CreateMul(x, y));
  }
  in.write(0, sum);
}

}  // namespace

Value* extreme(Instruction& in, bool isMax, Type type, Value* a, Value* b) {
  if (type.parts == 2) {
    return in.call(llvm::Twine(isMax ? "__vmax" : "__vmin") + (type.isSigned() ? "s2" : "u2"), a->getType(), {a, b});
  }
  constexpr Intrinsic::ID kExtremes[2][2] = {{Intrinsic::umin, Intrinsic::smin}, {Intrinsic::umax, Intrinsic::smax}};
  return in.ir.CreateBinaryIntrinsic(kExtremes[isMax][type.isSigned()], a, b);
}

std::span<const Rule> integerRules() {
  static constexpr Rule kRules[] = {{"add addc sub subc", add}, {"mul mul24 mad madc mad24", multiply},
                                    {"div rem", divide},        {"abs neg", changeSign},
                                    {"min max", minOrMax},      {"sad", sumOfDistance},
                                    {"dp4a dp2a", dotProduct}};
  return kRules;
}

}  // namespace pka::compiler::ptx
