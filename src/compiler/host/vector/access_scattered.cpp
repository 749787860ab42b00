// A gather takes about a cycle for each lane, and a plain load one for all. Addresses such as `row * n + i % n` or
// `max(x - 1, 0)` are adjacent in nearly every warp, though that cannot be proved, so it pays to check.
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/host/vector/access.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;
using Terms = llvm::SmallMapVector<Value*, llvm::APInt, 4>;

// The lanes' addresses are base + scale * index, with the index read as signed.
struct Addresses {
  Value* base;
  Value* index;
  std::int64_t scale;
};

// The pointer as root + constant + the sum of the terms, each of which is a value times a factor.
struct Sum {
  Value* root;
  Terms terms;
  llvm::APInt constant{64, 0};
};

Sum takeApart(const WarpBuilder& builder, Value* pointer) {
  Sum sum{pointer};
  while (!builder.isUniform(sum.root)) {
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(sum.root)) {
      sum.root = cast->getOperand(0);
      continue;
    }
    const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(sum.root);
    Sum longer = sum;
    if (step == nullptr || !step->collectOffset(step->getDataLayout(), 64, longer.terms, longer.constant)) break;
    sum = std::move(longer);
    sum.root = step->getOperand(0);
  }
  return sum;
}

Value* beforeExtension(Value* index) {
  return llvm::isa<llvm::SExtInst, llvm::ZExtInst>(index) ? llvm::cast<Instruction>(index)->getOperand(0) : index;
}

// The low 32 bits of an index.
Value* narrowed(WarpBuilder& builder, Value* index) {
  return builder.CreateIntCast(builder.vectorOf(beforeExtension(index)), WarpBuilder::widen(builder.getInt32Ty()),
                               !llvm::isa<llvm::ZExtInst>(index));
}

// All of shared memory, and all of a warp's frame, is within reach of a 32-bit index.
Addresses nearbyAddresses(WarpBuilder& builder, const Sum& sum) {
  unsigned shift = std::min(3U, sum.constant.countr_zero());
  for (const auto& [value, factor] : sum.terms) shift = std::min(shift, factor.countr_zero());
  const auto scaled = [&](const llvm::APInt& factor) {
    return builder.splat(builder.getInt(factor.ashr(shift).trunc(32)));
  };
  Value* index = scaled(sum.constant);
  for (const auto& [value, factor] : sum.terms)
    index = builder.CreateAdd(builder.CreateMul(narrowed(builder, value), scaled(factor)), index);
  return {builder.scalarOf(sum.root), index, std::int64_t{1} << shift};
}

// A gather with 32-bit indices handles twice as many lanes at once.
Addresses addressesOf(WarpBuilder& builder, const Access& access) {
  const Sum sum = takeApart(builder, access.pointer);
  if (builder.isUniform(sum.root) && (access.isShared || pointsInto(sum.root, kWarpMemory)))
    return nearbyAddresses(builder, sum);
  const auto isVarying = [&](const auto& term) { return !builder.isUniform(term.first); };
  const auto varying = llvm::find_if(sum.terms, isVarying);
  if (!builder.isUniform(sum.root) || llvm::count_if(sum.terms, isVarying) != 1 ||
      beforeExtension(varying->first)->getType()->getIntegerBitWidth() > 32 ||
      !llvm::is_contained({1, 2, 4, 8}, varying->second.getSExtValue())) {
    Value* numbers = builder.CreatePtrToInt(builder.vectorOf(access.pointer), WarpBuilder::widen(builder.getInt64Ty()));
    return {nullptr, numbers, 1};
  }
  Addresses addresses{builder.addOffset(builder.scalarOf(sum.root), sum.constant.getSExtValue()),
                      narrowed(builder, varying->first), varying->second.getSExtValue()};
  for (const auto& [value, factor] : sum.terms) {
    if (value == varying->first) continue;
    Value* wide = builder.CreateSExtOrTrunc(builder.scalarOf(value), builder.getInt64Ty());
    addresses.base = builder.CreatePtrAdd(addresses.base, builder.CreateMul(wide, builder.getInt(factor)));
  }
  const auto* extension = llvm::dyn_cast<llvm::ZExtInst>(varying->first);
  if (extension != nullptr && extension->getSrcTy()->isIntegerTy(32) && !extension->hasNonNeg()) {
    addresses.index = builder.CreateXor(addresses.index, 1U << 31);
    addresses.base = builder.addOffset(addresses.base, addresses.scale << 31);
  }
  return addresses;
}

// `index` is one lane's, or all lanes'.
Value* addressAt(WarpBuilder& builder, const Addresses& addresses, Value* index, std::int64_t distance) {
  if (addresses.base == nullptr) {
    Value* number = builder.CreateAdd(index, llvm::ConstantInt::getSigned(index->getType(), distance));
    return builder.CreateIntToPtr(number, index->getType()->getWithNewType(builder.getPtrTy()));
  }
  return builder.CreateGEP(builder.getIntNTy(8 * addresses.scale), builder.addOffset(addresses.base, distance), index);
}

Value* moveLaneByLane(WarpBuilder& builder, const Access& access, const Addresses& addresses, std::size_t member) {
  Values vectors{addresses.index};
  if (access.isStore()) vectors.push_back(access.stored[member]);
  llvm::Type* result = access.isStore() ? builder.getVoidTy() : access.type;
  return builder.forEachLane(vectors, result, [&](Value*, llvm::ArrayRef<Value*> lane) -> Value* {
    Value* address = addressAt(builder, addresses, lane[0], access.distances[member]);
    if (access.isStore()) return builder.CreateAlignedStore(lane[1], address, llvm::Align(1));
    return builder.CreateAlignedLoad(access.type, address, llvm::Align(1));
  });
}

Values gatherOrScatter(WarpBuilder& builder, const Access& access, const Addresses& addresses) {
  const bool hasInstruction =
      access.isStore() ? builder.variant.hasScatter(access.bytes) : builder.variant.hasGather(access.bytes);
  Values loaded;
  for (const auto [member, distance] : llvm::enumerate(access.distances)) {
    if (!hasInstruction) {
      if (Value* vector = moveLaneByLane(builder, access, addresses, member)) loaded.push_back(vector);
      continue;
    }
    Value* pointers = addressAt(builder, addresses, addresses.index, distance);
    llvm::Type* type = WarpBuilder::widen(access.type);
    if (access.isStore()) {
      builder.CreateMaskedScatter(access.stored[member], pointers, llvm::Align(access.bytes), builder.mask);
    } else {
      loaded.push_back(builder.CreateMaskedGather(type, pointers, llvm::Align(access.bytes), builder.mask,
                                                  llvm::Constant::getNullValue(type)));
    }
  }
  return loaded;
}

// How much a value is likely to grow from one lane to the next. A wrong guess costs only time.
class StepGuesser {
 public:
  using Step = std::optional<std::int64_t>;

  explicit StepGuesser(const WarpBuilder& builder) : builder_(builder) {}

  Step of(Value* value) {
    if (const Pattern pattern = builder_.patternOf(value); pattern.isRegular()) {
      return pattern.offsets[kWarpSize - 1] == pattern.offsets[1] * (kWarpSize - 1) && pattern.groups() == 1
                 ? Step(pattern.offsets[1])
                 : std::nullopt;
    }
    if (const auto [known, isNew] = steps_.try_emplace(value); !isNew || steps_.size() > kMostValues)
      return known->second;
    Step step = ofInstruction(*llvm::cast<Instruction>(value));
    if (step && std::abs(*step) > kLargestStep) step.reset();
    return steps_[value] = step;
  }

 private:
  static constexpr unsigned kMostValues = 64;
  static constexpr std::int64_t kLargestStep = 1 << 16;

  static Step sum(Step left, Step right, std::int64_t factor) {
    return left && right && std::abs(factor) <= kLargestStep ? Step(*left + *right * factor) : std::nullopt;
  }
  // A clamp passes its operand through nearly everywhere.
  static Step either(Step one, Step other) {
    return one == 0 ? other : other == 0 || one == other ? one : std::nullopt;
  }

  Step ofInstruction(Instruction& instruction) {
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    if (instruction.isCast() || llvm::isa<llvm::FreezeInst>(instruction)) return operand(0);
    if (llvm::isa<llvm::MinMaxIntrinsic>(instruction)) return either(operand(0), operand(1));
    const auto* constant =
        instruction.isBinaryOp() ? llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1)) : nullptr;
    const std::int64_t number =
        constant != nullptr ? constant->getValue().trySExtValue().value_or(INT32_MAX) : INT32_MAX;
    switch (arithmeticOpcode(instruction)) {
      case Instruction::Add:
        return sum(operand(0), operand(1), 1);
      case Instruction::Sub:
        return sum(operand(0), operand(1), -1);
      case Instruction::Mul:
      case Instruction::Shl:
        if (operand(0) == 0 && operand(1) == 0) return 0;
        return sum(0, operand(0),
                   instruction.isShift() ? std::int64_t{1} << std::clamp<std::int64_t>(number, 0, 31) : number);
      case Instruction::UDiv:
      case Instruction::SDiv:
      case Instruction::LShr:
      case Instruction::AShr:
        return operand(0) && number >= (instruction.isShift() ? 5 : kWarpSize) ? Step(0) : std::nullopt;
      case Instruction::And:
        if (number % kWarpSize == 0 && operand(0)) return 0;
        [[fallthrough]];
      case Instruction::URem:
      case Instruction::SRem:
        return operand(1) == 0 ? operand(0) : std::nullopt;
      case Instruction::Select:
        return either(operand(1), operand(2));
      case Instruction::Load:
        return operand(0) == 0 ? Step(0) : std::nullopt;
      case Instruction::PHI:
        return ofPhi(llvm::cast<llvm::PHINode>(instruction));
      case Instruction::GetElementPtr:
        return ofAddress(instruction);
      default:
        return std::nullopt;
    }
  }

  // What comes round a loop is not known yet, so it has no say.
  Step ofPhi(llvm::PHINode& phi) {
    Step step;
    for (Value* incoming : phi.incoming_values()) {
      if (const Step next = of(incoming); next && (!step || step == 0)) step = next;
    }
    return step;
  }

  Step ofAddress(Instruction& address) {
    const Sum parts = takeApart(builder_, &address);
    Step step = of(parts.root);
    for (const auto& [value, factor] : parts.terms) {
      if (of(value) != 0) step = sum(step, of(value), factor.getSExtValue());
    }
    return step;
  }

  const WarpBuilder& builder_;
  llvm::DenseMap<const Value*, Step> steps_;
};

}  // namespace

Values accessScattered(WarpBuilder& builder, const Access& access) {
  return gatherOrScatter(builder, access, addressesOf(builder, access));
}

Values accessVarying(WarpBuilder& builder, const Access& access) {
  const Addresses addresses = addressesOf(builder, access);
  const std::optional<std::int64_t> step = StepGuesser(builder).of(access.pointer);
  Pattern guess = Pattern::uniform(access.pointer->getType());
  for (unsigned lane = 0; lane < kWarpSize; ++lane) guess.offsets[lane] = lane * step.value_or(0);
  if (!step || *step < 0 || *step % addresses.scale != 0 || !formsStretches(builder, access, guess)) {
    return gatherOrScatter(builder, access, addresses);
  }

  llvm::Type* type = addresses.index->getType()->getScalarType();
  Value* indexStep = llvm::ConstantInt::get(type, *step / addresses.scale);
  Value* starts =
      builder.CreateSub(addresses.index, builder.CreateMul(builder.laneNumbers(type), builder.splat(indexStep)));
  Value* start = builder.CreateFreeze(builder.CreateExtractElement(starts, builder.firstActiveLane()));
  Value* isRight =
      builder.CreateNot(builder.isAny(builder.activeAnd(builder.CreateICmpNE(starts, builder.splat(start)))));
  if (type->isIntegerTy(32) && *step != 0) {
    Value* highest = builder.getInt32(INT32_MAX - kWarpSize * (*step / addresses.scale));
    isRight = builder.CreateAnd(isRight, builder.CreateICmpSLE(start, highest));
  }
  return builder.ifElse(
      isRight, [&] { return accessStretches(builder, access, guess, {addressAt(builder, addresses, start, 0)}); },
      [&] { return gatherOrScatter(builder, access, addresses); });
}

}  // namespace pka::compiler::host
