// The video instructions, which pick bytes or halves out of their operands, and add to or merge with a third.
#include "compiler/ptx/instruction.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

namespace Intrinsic = llvm::Intrinsic;

constexpr std::string_view kWords = "u32 s32";

// An operand such as $1.b3210, split into its register and the parts that it selects, lowest first.
struct Selection {
  Operand whole;
  unsigned bits;
  llvm::SmallVector<unsigned, 4> parts;
};

// `words` is how many registers the parts are counted over.
Selection selectionOf(const Operand& operand, const Selection& byDefault, unsigned words = 1) {
  Selection found{operand, byDefault.bits, byDefault.parts};
  if (operand.suffix.empty()) return found;
  found = {operand, operand.suffix[0] == 'b' ? 8U : 16U, {}};
  found.whole.suffix.clear();
  for (const char digit : llvm::reverse(llvm::StringRef(operand.suffix).drop_front()))
    found.parts.push_back(digit - '0');
  const bool isValid = (operand.suffix[0] == 'b' || operand.suffix[0] == 'h') && !found.parts.empty() &&
                       (byDefault.bits == 32 ? found.parts.size() == 1 : found.bits == byDefault.bits) &&
                       llvm::all_of(found.parts, [&](unsigned part) { return part < words * 32 / found.bits; });
  if (!isValid) throw Error(concat('.', abbreviate(operand.suffix), " does not select parts of this operand"));
  return found;
}

// The operation that the opcode names, on values that have room for its result.
class Operation {
 public:
  explicit Operation(Instruction& in) : in_(in), name_(llvm::StringRef(in.opcode()).drop_front().rtrim("24")) {
    result = name_ == "set" ? Type{Type::Unsigned, 32} : in.takeType(kWords);
    first = in.takeType(kWords);
    second = in.takeType(kWords);
    if (name_ == "set") test_ = takeIntegerComparison(in, true);
    if (name_.starts_with("sh")) wraps_ = in.takeOne("wrap clamp") == "wrap";
  }

  Value* apply(Value* a, Value* b) const {
    auto& ir = in_.ir;
    if (name_ == "add") return ir.CreateAdd(a, b);
    if (name_ == "sub") return ir.CreateSub(a, b);
    if (name_ == "mad") return ir.CreateMul(a, b);
    if (name_ == "absdiff") return ir.CreateBinaryIntrinsic(Intrinsic::abs, ir.CreateSub(a, b), ir.getFalse());
    if (name_ == "min" || name_ == "max")
      return ir.CreateBinaryIntrinsic(name_ == "min" ? Intrinsic::smin : Intrinsic::smax, a, b);
    if (name_ == "set") return ir.CreateZExt(ir.CreateICmp(test_, a, b), a->getType());
    if (name_ == "avrg") {
      Value* sum = ir.CreateAdd(a, b);
      return ir.CreateAShr(ir.CreateAdd(sum, ir.CreateZExt(ir.CreateIsNotNeg(sum), a->getType())), 1);
    }
    Value* count = wraps_ ? ir.CreateAnd(b, 31) : ir.CreateBinaryIntrinsic(Intrinsic::umin, b, in_.constantLike(b, 32));
    return name_ == "shl" ? ir.CreateShl(a, count) : ir.CreateAShr(a, count);
  }

  Type result{}, first{}, second{};

 private:
  Instruction& in_;
  llvm::StringRef name_;
  llvm::CmpInst::Predicate test_ = llvm::CmpInst::ICMP_EQ;
  bool wraps_ = false;
};

// .sat is left out, because what NVIDIA's assembler makes of it is not what the PTX manual says.
void onOnePart(Instruction& in) {
  auto& ir = in.ir;
  const Operation operation(in);
  const Selection word{{}, 32, {0}};
  const auto source = [&](std::size_t index, Type type) {
    const Selection selection = selectionOf(in.operand(index), word);
    Value* part = in.extract(in.read(selection.whole, type), selection.parts[0] * selection.bits, selection.bits);
    return ir.CreateIntCast(part, ir.getInt64Ty(), type.isSigned());
  };
  Value* a = source(1, operation.first);
  Value* value = in.extract(operation.apply(a, source(2, operation.second)), 0, 32);
  const std::string_view then = in.opcode() == "vmad" ? "add" : in.takeAny("add min max");
  if (then == "add") return in.write(0, ir.CreateAdd(value, in.read(3, kB32)));
  if (!then.empty()) return in.write(0, extreme(in, then == "max", operation.result, value, in.read(3, kB32)));
  const Selection target = selectionOf(in.operand(0), word);
  if (target.bits < 32)
    value = in.insert(in.read(3, kB32), in.extract(value, 0, target.bits), target.parts[0] * target.bits);
  in.write(target.whole, value);
}

// The sources select from the parts of both a and b. The target's selection says which results are used.
void onAllParts(Instruction& in) {
  auto& ir = in.ir;
  const Operation operation(in);
  const bool isBytes = in.opcode().ends_with('4');
  const Selection lower = isBytes ? Selection{{}, 8, {0, 1, 2, 3}} : Selection{{}, 16, {0, 1}};
  const Selection upper = isBytes ? Selection{{}, 8, {4, 5, 6, 7}} : Selection{{}, 16, {2, 3}};
  const Selection target = selectionOf(in.operand(0), lower), a = selectionOf(in.operand(1), lower, 2),
                  b = selectionOf(in.operand(2), upper, 2);
  const unsigned bits = lower.bits, count = lower.parts.size();
  if (a.parts.size() != count || b.parts.size() != count) throw Error(concat("a source must select ", count, " parts"));
  Value* const words[] = {in.read(a.whole, kB32), in.read(b.whole, kB32)};
  const auto source = [&](unsigned part, Type type) {
    return ir.CreateIntCast(in.extract(words[part / count], part % count * bits, bits), ir.getInt32Ty(),
                            type.isSigned());
  };
  const bool accumulates = in.take("add"), saturates = !accumulates && in.take("sat");
  Value* result = in.read(3, kB32);
  for (const unsigned part : target.parts) {
    Value* x = source(a.parts[part], operation.first);
    Value* value = operation.apply(x, source(b.parts[part], operation.second));
    result =
        accumulates
            ? ir.CreateAdd(result, value)
            : in.insert(result, convertInteger(in, value, {Type::Signed, 32}, {operation.result.kind, bits}, saturates),
                        part * bits);
  }
  in.write(target.whole, result);
}

}  // namespace

std::span<const Rule> videoRules() {
  static constexpr Rule kRules[] = {
      {"vadd vsub vabsdiff vmin vmax vshl vshr vset vmad", onOnePart},
      {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4", onAllParts}};
  return kRules;
}

}  // namespace pka::compiler::ptx
