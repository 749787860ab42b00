#include "compiler/host/vector/warp_builder.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/host/call_block.h"

namespace pka::compiler::host {
namespace {

using llvm::Type;
using llvm::Value;

unsigned membersOf(const Type* type) {
  return type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
}
Type* memberType(Type* type, unsigned index) { return llvm::ExtractValueInst::getIndexedType(type, index); }

// The elements of a vector of i1 or i24 have no addresses of their own.
Type* storageType(Type* element) {
  if (!element->isIntegerTy()) return element;
  return Type::getIntNTy(element->getContext(),
                         std::max<unsigned>(8, llvm::PowerOf2Ceil(element->getIntegerBitWidth())));
}

}  // namespace

void WarpBuilder::setBases(const Value* value, Values bases, Value* isValid) {
  values_[value] = {std::move(bases), isValid};
}

void WarpBuilder::setVector(const Value* value, Value* vector) { values_[value] = {.vector = vector}; }

void WarpBuilder::addVector(const Value* value, Value* vector) { values_[value].vector = vector; }

Values WarpBuilder::basesOf(Value* value) const {
  return llvm::isa<llvm::Instruction, llvm::Argument>(value) ? values_.at(value).bases : Values{value};
}

Value* WarpBuilder::validityOf(const Value* value) {
  return patternOf(value).isDoubtful() ? values_.at(value).isValid : getTrue();
}

Value* WarpBuilder::laneOf(Value* value, unsigned lane) {
  const Pattern pattern = patternOf(value);
  return addOffset(basesOf(value)[lane / pattern.groupLanes], pattern.offsets[lane]);
}

// A regular value's vector is made anew at each use. It is then never kept across a barrier, and the optimiser can
// still merge or hoist the copies.
Value* WarpBuilder::vectorOf(Value* value) {
  const Pattern pattern = patternOf(value);
  if (pattern.isUniform()) return splat(scalarOf(value));
  if (Value* known = values_.at(value).vector) return known;
  return pattern.isDoubtful() ? widenArithmetic(*this, *llvm::cast<llvm::Instruction>(value)) : vectorByPattern(value);
}

Value* WarpBuilder::vectorByPattern(Value* value) {
  const Pattern pattern = patternOf(value);
  Value* bases = concatenate(
      llvm::map_to_vector(basesOf(value), [&](Value* base) { return CreateVectorSplat(pattern.groupLanes, base); }));
  if (pattern.isFlat()) return bases;
  const bool isPointer = value->getType()->isPointerTy();
  Value* offsets = llvm::ConstantDataVector::get(
      getContext(), llvm::ArrayRef(reinterpret_cast<const std::uint64_t*>(pattern.offsets.data()), kWarpSize));
  return isPointer ? CreatePtrAdd(bases, offsets) : CreateAdd(bases, CreateTrunc(offsets, bases->getType()));
}

Type* WarpBuilder::widen(Type* type) {
  if (type->isArrayTy()) return llvm::ArrayType::get(widen(type->getArrayElementType()), membersOf(type));
  if (type->isStructTy())
    return llvm::StructType::get(type->getContext(), llvm::map_to_vector(type->subtypes(), widen));
  return llvm::FixedVectorType::get(type, kWarpSize);
}

Value* WarpBuilder::mapLeaves(Type* type, llvm::ArrayRef<Value*> sources, LeafFunction function) {
  if (!type->isAggregateType()) return function(type, sources);
  Values members;
  for (unsigned i = 0; i < membersOf(type); ++i) {
    const auto parts = llvm::map_to_vector(sources, [&](Value* source) { return CreateExtractValue(source, i); });
    members.push_back(mapLeaves(memberType(type, i), parts, function));
  }
  const auto types = llvm::map_to_vector(members, std::mem_fn(&Value::getType));
  Type* result = type;
  if (type->isArrayTy() && !types.empty()) result = llvm::ArrayType::get(types.front(), types.size());
  if (type->isStructTy() && !llvm::equal(types, type->subtypes())) result = llvm::StructType::get(getContext(), types);
  Value* whole = llvm::PoisonValue::get(result);
  for (const auto [i, member] : llvm::enumerate(members)) whole = CreateInsertValue(whole, member, i);
  return whole;
}

Value* WarpBuilder::splat(Value* scalar) {
  return mapLeaves(scalar->getType(), scalar,
                   [this](Type*, llvm::ArrayRef<Value*> parts) { return CreateVectorSplat(kWarpSize, parts[0]); });
}

llvm::Constant* WarpBuilder::laneNumbers(Type* type) {
  llvm::SmallVector<llvm::Constant*, kWarpSize> numbers;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) numbers.push_back(llvm::ConstantInt::get(type, lane));
  return llvm::ConstantVector::get(numbers);
}

Value* WarpBuilder::blend(Value* lanes, Value* chosen, Value* other) {
  if (lanes == allLanes()) return chosen;
  return mapLeaves(chosen->getType(), {chosen, other},
                   [&](Type*, llvm::ArrayRef<Value*> parts) { return CreateSelect(lanes, parts[0], parts[1]); });
}

Value* WarpBuilder::slice(Value* vector, unsigned first, unsigned count) {
  if (count == llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements()) return vector;
  return CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

Value* WarpBuilder::concatenate(llvm::ArrayRef<Value*> parts) {
  return parts.size() == 1 ? parts.front() : llvm::concatenateVectors(*this, parts);
}

Value* WarpBuilder::addOffset(Value* base, std::int64_t offset) {
  if (offset == 0) return base;
  if (base->getType()->isPointerTy()) return CreatePtrAdd(base, getInt64(offset));
  return CreateAdd(base, CreateSExtOrTrunc(getInt64(offset), base->getType()));
}

bool WarpBuilder::isFull() const {
  const auto* known = llvm::dyn_cast<llvm::Constant>(mask);
  return known != nullptr && known->isAllOnesValue();
}

// Unlike `and`, a select does not let an idle lane's poison through.
Value* WarpBuilder::activeAnd(Value* condition) { return blend(mask, condition, noLanes()); }

Value* WarpBuilder::toBits(Value* lanes) {
  if (lanes == allLanes()) return getInt32(~0U);
  return CreateBitCast(lanes, getIntNTy(llvm::cast<llvm::FixedVectorType>(lanes->getType())->getNumElements()));
}

Value* WarpBuilder::isAll(Value* lanes) { return CreateICmpEQ(toBits(lanes), getInt32(~0U)); }

Value* WarpBuilder::firstActiveLane() {
  return isFull() ? getInt32(0) : CreateBinaryIntrinsic(llvm::Intrinsic::cttz, toBits(mask), getTrue());
}

llvm::BasicBlock* WarpBuilder::newBlock() {
  return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
}

llvm::AllocaInst* WarpBuilder::newVariable(Type* type) {
  return llvm::IRBuilder<>(&GetInsertBlock()->getParent()->front().front()).CreateAlloca(type);
}

Values WarpBuilder::ifElse(Value* condition, llvm::function_ref<Values()> likely,
                           llvm::function_ref<Values()> unlikely) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? likely() : unlikely();
  std::array blocks{newBlock(), newBlock()};
  llvm::BasicBlock* end = newBlock();
  CreateCondBr(condition, blocks[0], blocks[1], llvm::MDBuilder(getContext()).createLikelyBranchWeights());
  std::array<Values, 2> results;
  for (const unsigned side : {0, 1}) {
    SetInsertPoint(blocks.at(side));
    results.at(side) = side == 0 ? likely() : unlikely();
    blocks.at(side) = GetInsertBlock();
    CreateBr(end);
  }
  SetInsertPoint(end);
  Values merged;
  for (const auto [first, second] : llvm::zip_equal(results[0], results[1])) {
    if (first == second) {
      merged.push_back(first);
      continue;
    }
    llvm::PHINode* phi = CreatePHI(first->getType(), 2);
    phi->addIncoming(first, blocks[0]);
    phi->addIncoming(second, blocks[1]);
    merged.push_back(phi);
  }
  return merged;
}

llvm::SmallVector<Value**> WarpBuilder::partsOf(llvm::ArrayRef<llvm::Instruction*> instructions) {
  llvm::SmallVector<Value**> parts;
  for (const llvm::Instruction* instruction : instructions) {
    const auto found = values_.find(instruction);
    if (found == values_.end()) continue;
    llvm::append_range(parts, llvm::make_pointer_range(found->second.bases));
    for (Value** part : {&found->second.isValid, &found->second.vector}) {
      if (*part != nullptr) parts.push_back(part);
    }
  }
  return parts;
}

void WarpBuilder::splitOnValidity(llvm::ArrayRef<Value*> doubtful, llvm::ArrayRef<llvm::Instruction*> results,
                                  llvm::function_ref<void()> widen) {
  const Values checks = llvm::map_to_vector<4>(doubtful, [this](const Value* value) { return validityOf(value); });
  const auto widenWith = [&](const Values& outcomes) {
    for (const auto [value, outcome] : llvm::zip_equal(doubtful, outcomes)) values_[value].isValid = outcome;
    widen();
    return llvm::map_to_vector<4>(partsOf(results), [](Value* const* part) { return *part; });
  };
  const Values merged = ifElse(
      CreateAnd(checks), [&] { return widenWith(Values(checks.size(), getTrue())); },
      [&] { return widenWith(checks); });
  for (const auto [part, value] : llvm::zip_equal(partsOf(results), merged)) *part = value;
}

// Room on the stack for one vector of any type. Every loop over lanes uses the same ones.
Value* WarpBuilder::scratch(unsigned index) {
  while (scratch_.size() <= index) {
    llvm::AllocaInst* room = newVariable(llvm::ArrayType::get(getInt128Ty(), kWarpSize));
    room->setAlignment(llvm::Align(64));
    scratch_.push_back(room);
  }
  return scratch_[index];
}

Value* WarpBuilder::forEachLane(llvm::ArrayRef<Value*> vectors, Type* type, LaneBody body) {
  const llvm::Align aligned(64);
  unsigned slot = 0;
  for (Value* vector : vectors) {
    mapLeaves(vector->getType(), vector, [&](Type* leaf, llvm::ArrayRef<Value*> parts) {
      Value* stored = CreateZExtOrBitCast(parts[0], widen(storageType(leaf->getScalarType())));
      CreateAlignedStore(stored, scratch(slot++), aligned);
      return parts[0];
    });
  }
  Value* active = toBits(mask);
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* top = newBlock();
  CreateBr(top);
  SetInsertPoint(top);
  llvm::PHINode* left = CreatePHI(getInt32Ty(), 2);
  Value* lane = CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, getTrue());
  const auto nextPlace = [&](Type* element) {
    return CreateInBoundsGEP(storageType(element), scratch(slot++), CreateZExt(lane, getInt64Ty()));
  };

  slot = 0;
  const auto elements = llvm::map_to_vector(vectors, [&](Value* vector) {
    return mapLeaves(vector->getType(), {}, [&](Type* leaf, llvm::ArrayRef<Value*>) {
      Type* element = leaf->getScalarType();
      return CreateTruncOrBitCast(CreateLoad(storageType(element), nextPlace(element)), element);
    });
  });
  Value* result = body(lane, elements);
  const unsigned firstResult = slot;
  if (!type->isVoidTy()) {
    mapLeaves(type, result, [&](Type* leaf, llvm::ArrayRef<Value*> parts) {
      CreateStore(CreateZExtOrBitCast(parts[0], storageType(leaf)), nextPlace(leaf));
      return parts[0];
    });
  }

  Value* rest = CreateAnd(left, CreateSub(left, getInt32(1)));
  left->addIncoming(active, before);
  left->addIncoming(rest, GetInsertBlock());
  llvm::BasicBlock* end = newBlock();
  CreateCondBr(CreateIsNotNull(rest), top, end);
  SetInsertPoint(end);
  if (type->isVoidTy()) return nullptr;
  slot = firstResult;
  return mapLeaves(type, {}, [&](Type* leaf, llvm::ArrayRef<Value*>) {
    return CreateTruncOrBitCast(CreateAlignedLoad(widen(storageType(leaf)), scratch(slot++), aligned), widen(leaf));
  });
}

llvm::Instruction* WarpBuilder::insertCopy(const llvm::Instruction& instruction, llvm::ArrayRef<Value*> operands) {
  llvm::Instruction* copy = Insert(instruction.clone());
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    // A struct that was rebuilt from its members has lost its name.
    Type* type = copy->getOperand(index)->getType();
    const auto same = [](Type*, llvm::ArrayRef<Value*> parts) { return parts[0]; };
    InsertPointGuard guard(*this);
    SetInsertPoint(copy);
    copy->setOperand(index, operand->getType() == type ? operand : mapLeaves(type, operand, same));
  }
  copy->dropUnknownNonDebugMetadata();
  copy->setDebugLoc({});
  return copy;
}

Value* WarpBuilder::foldConstant(llvm::Instruction* instruction) {
  llvm::Constant* constant = llvm::ConstantFoldInstruction(instruction, instruction->getDataLayout());
  if (constant == nullptr) return instruction;
  instruction->eraseFromParent();
  return constant;
}

bool pointsInto(const Value* pointer, llvm::StringRef primitive) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  return llvm::all_of(objects, [&](const Value* object) { return calleeName(*object) == primitive; });
}

}  // namespace pka::compiler::host
