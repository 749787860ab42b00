// Comparisons, and choosing by their results.
#include "compiler/ptx/float_formats.h"

namespace pka::compiler::ptx {
namespace {

using llvm::CmpInst;

constexpr std::string_view kSelectable = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
constexpr std::string_view kComparable = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64 f16 bf16";

Value* compareFloats(Instruction& in, Type type) {
  // The order is that of LLVM's predicates.
  constexpr std::string_view kTests = "eq gt ge lt le ne num nan equ gtu geu ltu leu neu";
  const auto test = static_cast<CmpInst::Predicate>(CmpInst::FCMP_OEQ + *positionIn(kTests, in.takeOne(kTests)));
  const bool flushes = in.take("ftz");
  Value* a = decode(in, in.read(1, type), type, flushes);
  return in.ir.CreateFCmp(test, a, decode(in, in.read(2, type), type, flushes));
}

// set and setp. The second half of `p|q` gets the opposite of the comparison.
void compare(Instruction& in) {
  auto& ir = in.ir;
  const Type result = in.opcode() == "set" ? in.takeType("u32 s32 f32") : kPredicate;
  const Type type = in.takeType(kComparable);
  Value* holds = nullptr;
  if (type.isFloat()) {
    holds = compareFloats(in, type);
  } else {
    Value* a = in.read(1, type);
    holds = ir.CreateICmp(takeIntegerComparison(in, type.isSigned()), a, in.read(2, type));
  }
  Value* fails = ir.CreateNot(holds);
  if (const std::string_view operation = in.takeAny("and or xor"); !operation.empty()) {
    Value* other = in.read(3, kPredicate);
    holds = combine(in, operation, holds, other);
    fails = combine(in, operation, fails, other);
  }
  if (result.kind != Type::Predicate) {
    constexpr unsigned kFloatOne = 0x3f800000;
    return in.write(0, ir.CreateSelect(holds, ir.getInt32(result.isFloat() ? kFloatOne : ~0U), ir.getInt32(0)));
  }
  const auto [first, second] = in.pair(0);
  in.write(first, holds);
  in.write(second, fails);
}

Value* isNotNegative(Instruction& in) {
  const Type type = in.takeType("s32 f32");
  Value* value = in.read(3, type);
  if (!type.isFloat()) return in.ir.CreateIsNotNeg(value);
  return in.ir.CreateFCmpOGE(decode(in, value, type, in.take("ftz")), llvm::ConstantFP::get(in.ir.getFloatTy(), 0));
}

void select(Instruction& in) {
  const Type type = in.takeType(kSelectable);
  Value* takesFirst = in.opcode() == "selp" ? in.read(3, kPredicate) : isNotNegative(in);
  Value* first = in.read(1, type);
  in.write(0, in.ir.CreateSelect(takesFirst, first, in.read(2, type)));
}

}  // namespace

CmpInst::Predicate takeIntegerComparison(Instruction& in, bool isSigned) {
  // The order is that of LLVM's predicates, in which the unsigned ones come first.
  constexpr std::string_view kTests = "eq ne hi hs lo ls gt ge lt le";
  const auto test = static_cast<CmpInst::Predicate>(CmpInst::ICMP_EQ + *positionIn(kTests, in.takeOne(kTests)));
  return isSigned ? test : llvm::ICmpInst::getUnsignedPredicate(test);
}

std::span<const Rule> comparisonRules() {
  static constexpr Rule kRules[] = {{"set setp", compare}, {"selp slct", select}};
  return kRules;
}

}  // namespace pka::compiler::ptx
