// Moves, logic, shifts and bit fields.
#include "compiler/ptx/instruction.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

// A vector on either side packs or unpacks, lowest part first.
void move(Instruction& in) {
  const Type type = in.takeType("pred b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64");
  const auto partsOf = [&](std::size_t index) {
    const std::size_t count = std::max<std::size_t>(in.operand(index).parts.size(), 1);
    if (count > 1 && (count == 3 || count > 4 || type.bits / count < 8)) {
      throw Error(concat("a value of ", type.bits, " bits cannot have ", count, " parts"));
    }
    return in.vector(index, count);
  };
  const std::span<const Operand> targets = partsOf(0), sources = partsOf(1);
  const unsigned sourceBits = type.bits / sources.size(), targetBits = type.bits / targets.size();
  Value* value = in.ir.getIntN(type.bits, 0);
  for (unsigned i = 0; i < sources.size(); ++i) {
    value = in.insert(value, in.read(sources[i], {type.kind, sourceBits}), i * sourceBits);
  }
  for (unsigned i = 0; i < targets.size(); ++i) in.write(targets[i], in.extract(value, i * targetBits, targetBits));
}

void logic(Instruction& in) {
  auto& ir = in.ir;
  const Type type = in.takeType("pred b16 b32 b64");
  Value* a = in.read(1, type);
  if (in.opcode() == "not") return in.write(0, ir.CreateNot(a));
  if (in.opcode() == "cnot") return in.write(0, ir.CreateZExt(ir.CreateIsNull(a), a->getType()));
  in.write(0, combine(in, in.opcode(), a, in.read(2, type)));
}

// The truth table's upper half is for where the first input is 1, and so on for the others.
Value* applyTable(Instruction& in, unsigned table, llvm::ArrayRef<Value*> inputs) {
  auto& ir = in.ir;
  if (inputs.empty()) return ir.getInt32(table != 0 ? ~0U : 0U);
  const unsigned half = 1U << (inputs.size() - 1), whereClear = table & ((1U << half) - 1), whereSet = table >> half;
  Value* base = applyTable(in, whereClear, inputs.drop_front());
  Value* change = applyTable(in, whereClear ^ whereSet, inputs.drop_front());
  return ir.CreateXor(base, ir.CreateAnd(inputs.front(), change));
}

void logicByTable(Instruction& in) {
  const Type type = in.takeType("b32");
  Value* result = applyTable(in, in.immediate(4) & 0xff, {in.read(1, type), in.read(2, type), in.read(3, type)});
  const std::string_view operation = in.takeAny("and or");
  if (operation.empty()) return in.write(0, result);
  const auto [target, flag] = in.pair(0);
  Value* isSet = in.ir.CreateIsNotNull(result);
  in.write(flag, combine(in, operation, isSet, in.read(5, kPredicate)));
  in.write(target, result);
}

void shift(Instruction& in) {
  auto& ir = in.ir;
  const Type type = in.takeType(in.opcode() == "shl" ? "b16 b32 b64" : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  Value* a = in.read(1, type);
  Value* count = in.read(2, kB32);
  if (type.bits < 32) count = ir.CreateBinaryIntrinsic(Intrinsic::umin, count, ir.getInt32(type.bits));
  count = ir.CreateZExtOrTrunc(count, a->getType());
  in.write(0, in.opcode() == "shl" ? ir.CreateShl(a, count)
              : type.isSigned()    ? ir.CreateAShr(a, count)
                                   : ir.CreateLShr(a, count));
}

void callWithThreeWords(Instruction& in, const llvm::Twine& function) {
  const Type type = in.takeType("b32");
  in.write(0, in.call(function, in.ir.getInt32Ty(), {in.read(1, type), in.read(2, type), in.read(3, type)}));
}

void funnelShift(Instruction& in) {
  const std::string_view direction = in.takeOne("l r");
  callWithThreeWords(in, concat("__funnelshift_", direction, in.takeOne("wrap clamp") == "clamp" ? "c" : ""));
}

void permute(Instruction& in) {
  auto& ir = in.ir;
  constexpr std::string_view kModes = "f4e b4e rc8 ecl ecr rc16";
  // For each mode, the selectors that the four values of the last operand stand for.
  constexpr std::uint64_t kSelectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                          0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const std::optional<unsigned> mode = positionIn(kModes, in.takeAny(kModes));
  if (!mode) return callWithThreeWords(in, "__pka_nvvm_prmt");
  const Type type = in.takeType("b32");
  Value* place = ir.CreateZExt(ir.CreateShl(ir.CreateAnd(in.read(3, type), 3), 4), ir.getInt64Ty());
  Value* selector = in.extract(ir.CreateLShr(ir.getInt64(kSelectors[*mode]), place), 0, 32);
  in.write(0, in.call("__byte_perm", ir.getInt32Ty(), {in.read(1, type), in.read(2, type), selector}));
}

void countBits(Instruction& in) {
  auto& ir = in.ir;
  Value* a = in.read(1, in.takeType("b32 b64"));
  if (in.opcode() == "brev") return in.write(0, ir.CreateUnaryIntrinsic(Intrinsic::bitreverse, a));
  Value* count = in.opcode() == "popc" ? ir.CreateUnaryIntrinsic(Intrinsic::ctpop, a)
                                       : ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir.getFalse());
  in.write(0, in.extract(count, 0, 32));
}

void findHighestBit(Instruction& in) {
  auto& ir = in.ir;
  const Type type = in.takeType("u32 u64 s32 s64");
  Value* a = in.read(1, type);
  if (type.isSigned()) a = ir.CreateXor(a, ir.CreateAShr(a, type.bits - 1));
  Value* zeros = in.extract(ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir.getFalse()), 0, 32);
  if (!in.take("shiftamt")) return in.write(0, ir.CreateSub(ir.getInt32(type.bits - 1), zeros));
  in.write(0, ir.CreateSelect(ir.CreateIsNull(a), ir.getInt32(~0U), zeros));
}

Value* lowOnes(Instruction& in, Value* count) {
  return in.ir.CreateNot(in.ir.CreateShl(in.constantLike(count, -1), count));
}

Value* extendLowBits(Instruction& in, Value* value, Value* count, bool isSigned) {
  auto& ir = in.ir;
  if (!isSigned) return ir.CreateAnd(value, lowOnes(in, count));
  Value* width = in.constantLike(value, value->getType()->getIntegerBitWidth());
  Value* unused = ir.CreateBinaryIntrinsic(Intrinsic::usub_sat, width, count);
  return ir.CreateAShr(ir.CreateShl(value, unused), unused);
}

Value* fieldBound(Instruction& in, std::size_t index, Type type) {
  return in.ir.CreateZExt(in.ir.CreateAnd(in.read(index, kB32), 0xff), in.ir.getIntNTy(type.bits));
}

void extractField(Instruction& in) {
  const Type type = in.takeType("u32 u64 s32 s64");
  Value* a = in.read(1, type);
  Value* first = fieldBound(in, 2, type);
  Value* shifted = type.isSigned() ? in.ir.CreateAShr(a, first) : in.ir.CreateLShr(a, first);
  in.write(0, extendLowBits(in, shifted, fieldBound(in, 3, type), type.isSigned()));
}

void insertField(Instruction& in) {
  auto& ir = in.ir;
  const Type type = in.takeType("b32 b64");
  Value* first = fieldBound(in, 3, type);
  Value* field = ir.CreateShl(in.read(1, type), first);
  Value* base = in.read(2, type);
  Value* place = ir.CreateShl(lowOnes(in, fieldBound(in, 4, type)), first);
  in.write(0, ir.CreateXor(base, ir.CreateAnd(ir.CreateXor(base, field), place)));
}

void maskOrExtend(Instruction& in) {
  const unsigned countBits = in.takeOne("wrap clamp") == "wrap" ? 31 : ~0U;
  const Type type = in.takeType(in.opcode() == "bmsk" ? "b32" : "u32 s32");
  Value* a = in.read(1, type);
  Value* count = in.ir.CreateAnd(in.read(2, kB32), countBits);
  if (in.opcode() == "szext") return in.write(0, extendLowBits(in, a, count, type.isSigned()));
  Value* ones = lowOnes(in, count);
  in.write(0, in.ir.CreateShl(ones, in.ir.CreateAnd(a, countBits)));
}

}  // namespace

Value* combine(Instruction& in, std::string_view operation, Value* a, Value* b) {
  return operation == "and" ? in.ir.CreateAnd(a, b) : operation == "or" ? in.ir.CreateOr(a, b) : in.ir.CreateXor(a, b);
}

std::span<const Rule> bitRules() {
  static constexpr Rule kRules[] = {{"mov", move},
                                    {"and or xor not cnot", logic},
                                    {"lop3", logicByTable},
                                    {"shl shr", shift},
                                    {"shf", funnelShift},
                                    {"prmt", permute},
                                    {"popc clz brev", countBits},
                                    {"bfind", findHighestBit},
                                    {"fns", [](Instruction& in) { callWithThreeWords(in, "__fns"); }},
                                    {"bfe", extractField},
                                    {"bfi", insertField},
                                    {"bmsk szext", maskOrExtend}};
  return kRules;
}

}  // namespace pka::compiler::ptx
