// SPIR-V lays structs out by other rules, and has vectors of only a few sizes. So a struct, array or vector that is
// held as a value becomes its numbers and pointers.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"
#include "compiler/spirv/splitter.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

struct Field {
  Type* type;
  std::uint64_t offset;
};

void addFields(const DataLayout& layout, Type* type, std::uint64_t offset, std::vector<Field>& fields) {
  const auto repeat = [&](Type* element, std::uint64_t count) {
    for (std::uint64_t i = 0; i < count; ++i)
      addFields(layout, element, offset + i * layout.getTypeAllocSize(element), fields);
  };
  if (auto* record = dyn_cast<StructType>(type)) {
    for (const auto [member, start] : zip(record->elements(), layout.getStructLayout(record)->getMemberOffsets())) {
      addFields(layout, member, offset + start, fields);
    }
  } else if (const auto* array = dyn_cast<ArrayType>(type)) {
    repeat(array->getElementType(), array->getNumElements());
  } else if (const auto* vector = dyn_cast<FixedVectorType>(type)) {
    repeat(vector->getElementType(), vector->getNumElements());
  } else {
    fields.push_back({type, offset});
  }
}

class AggregateSplitter : public Splitter {
 public:
  explicit AggregateSplitter(Function& function) : Splitter(function), layout_(function.getDataLayout()) {}

 private:
  [[nodiscard]] bool isSplit(const Type& type) const override { return type.isAggregateType() || type.isVectorTy(); }

  // The writer takes a compare-and-exchange for the value that it found, which an extractvalue then names.
  [[nodiscard]] bool needsRewriting(const Instruction& instruction) const override {
    return !isa<AtomicCmpXchgInst>(instruction) && Splitter::needsRewriting(instruction) &&
           !(isa<ExtractValueInst>(instruction) && isa<AtomicCmpXchgInst>(instruction.getOperand(0)));
  }

  Parts partsOfWhole(Value& value) override {
    if (!isSplit(*value.getType())) return {&value};
    if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&value)) {
      IRBuilder<> after(exchange->getNextNode());
      return {after.CreateExtractValue(exchange, 0), after.CreateExtractValue(exchange, 1)};
    }
    Parts parts;
    for (unsigned i = 0; Constant* element = cast<Constant>(value).getAggregateElement(i); ++i)
      parts.append(partsOfWhole(*element));
    return parts;
  }

  Parts rewrite(Instruction& instruction) override {
    const auto operand = [&](unsigned index) { return partsOf(instruction.getOperand(index)); };
    switch (instruction.getOpcode()) {
      case Instruction::Load:
      case Instruction::Store:
        return access(instruction);
      case Instruction::ExtractValue: {
        const Parts whole = operand(0);
        const std::size_t first = firstField(cast<ExtractValueInst>(instruction));
        return Parts(ArrayRef(whole).slice(first, fieldsOf(instruction.getType()).size()));
      }
      case Instruction::InsertValue: {
        Parts whole = operand(0);
        copy(operand(1), whole.begin() + firstField(cast<InsertValueInst>(instruction)));
        return whole;
      }
      case Instruction::ExtractElement: {
        const Parts lanes = operand(0);
        Value* chosen = lanes[0];
        for (const auto [i, lane] : enumerate(lanes)) chosen = pick(instruction.getOperand(1), i, lane, chosen);
        return {chosen};
      }
      case Instruction::InsertElement: {
        Parts lanes = operand(0);
        for (auto [i, lane] : enumerate(lanes))
          lane = pick(instruction.getOperand(2), i, instruction.getOperand(1), lane);
        return lanes;
      }
      case Instruction::ShuffleVector: {
        Parts both = operand(0);
        both.append(operand(1));
        return map_to_vector<4>(cast<ShuffleVectorInst>(instruction).getShuffleMask(),
                                [&](int i) { return both[std::max(i, 0)]; });
      }
      case Instruction::BitCast:
        return reinterpret(operand(0), instruction.getType());
      default:
        return forEachField(instruction);
    }
  }

  [[nodiscard]] std::vector<Field> fieldsOf(Type* type) const {
    std::vector<Field> fields;
    addFields(layout_, type, 0, fields);
    return fields;
  }

  template <typename Access>
  [[nodiscard]] std::size_t firstField(const Access& access) const {
    std::size_t first = 0;
    Type* type = access.getAggregateOperand()->getType();
    for (const unsigned index : access.indices()) {
      for (unsigned i = 0; i < index; ++i) first += fieldsOf(ExtractValueInst::getIndexedType(type, i)).size();
      type = ExtractValueInst::getIndexedType(type, index);
    }
    return first;
  }

  Value* pick(Value* index, std::size_t lane, Value* ifEqual, Value* otherwise) {
    if (const auto* known = dyn_cast<ConstantInt>(index)) return known->equalsInt(lane) ? ifEqual : otherwise;
    return builder().CreateSelect(builder().CreateICmpEQ(index, ConstantInt::get(index->getType(), lane)), ifEqual,
                                  otherwise);
  }

  // Threads publish a flag and its value in one volatile vector, and count on nobody seeing only half of it.
  [[nodiscard]] bool mustStayWhole(const Instruction& access) const {
    auto* type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
    return access.isVolatile() && type != nullptr && type->isIntOrIntVectorTy() &&
           isNativeWidth(type->getScalarSizeInBits()) && is_contained({2U, 4U}, type->getNumElements()) &&
           getLoadStoreAlignment(&access) >= layout_.getTypeAllocSize(type).getFixedValue();
  }

  Parts accessWhole(Instruction& access) {
    auto* type = cast<FixedVectorType>(getLoadStoreType(&access));
    Instruction* copy = access.clone();
    if (isa<StoreInst>(access)) {
      Value* whole = Constant::getNullValue(type);
      for (const auto [i, part] : enumerate(partsOf(access.getOperand(0))))
        whole = builder().Insert(InsertElementInst::Create(whole, part, builder().getInt64(i)));
      builder().Insert(copy)->setOperand(0, whole);
      return {};
    }
    builder().Insert(copy);
    Parts parts;
    for (unsigned i = 0; i < type->getNumElements(); ++i) parts.push_back(builder().CreateExtractElement(copy, i));
    return parts;
  }

  Parts access(Instruction& instruction) {
    Type* type = getLoadStoreType(&instruction);
    if (type->isVectorTy() && !layout_.typeSizeEqualsStoreSize(type->getScalarType())) refuseOperation(instruction);
    const bool isLoad = isa<LoadInst>(instruction);
    if (mustStayWhole(instruction)) return accessWhole(instruction);
    Parts parts = isLoad ? Parts() : partsOf(instruction.getOperand(0));
    for (const auto [i, field] : enumerate(fieldsOf(type))) {
      Value* pointer =
          builder().CreateInBoundsPtrAdd(getLoadStorePointerOperand(&instruction), builder().getInt64(field.offset));
      const Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), field.offset);
      if (isLoad) {
        parts.push_back(builder().CreateAlignedLoad(field.type, pointer, alignment, instruction.isVolatile()));
      } else {
        builder().CreateAlignedStore(parts[i], pointer, alignment, instruction.isVolatile());
      }
    }
    return parts;
  }

  // Goes by way of one long integer, which splitIntegers takes apart again.
  Parts reinterpret(const Parts& from, Type* type) {
    const unsigned fromBits = from[0]->getType()->getScalarSizeInBits();
    const unsigned toBits = type->getScalarSizeInBits();
    Type* whole = builder().getIntNTy(fromBits * static_cast<unsigned>(from.size()));
    Value* bits = Constant::getNullValue(whole);
    for (const auto [i, part] : enumerate(from)) {
      Value* wide = builder().CreateZExt(builder().CreateBitCast(part, builder().getIntNTy(fromBits)), whole);
      bits = builder().CreateOr(builder().CreateShl(wide, i * fromBits), bits);
    }
    Parts parts;
    for (unsigned start = 0; start < whole->getIntegerBitWidth(); start += toBits) {
      Value* part = builder().CreateTrunc(builder().CreateLShr(bits, start), builder().getIntNTy(toBits));
      parts.push_back(builder().CreateBitCast(part, type->getScalarType()));
    }
    return parts;
  }

  Parts forEachField(Instruction& instruction) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    const bool isElementwise = intrinsic != nullptr
                                   ? instruction.getType()->isVectorTy() && intrinsic->doesNotAccessMemory()
                                   : !isa<CallInst, VAArgInst>(instruction);
    if (!isElementwise) refuseOperation(instruction);
    const auto operands =
        map_to_vector(intrinsic != nullptr ? intrinsic->args() : std::as_const(instruction).operands(),
                      [this](Value* operand) { return partsOf(operand); });
    Parts parts;
    for (const auto [i, field] : enumerate(fieldsOf(instruction.getType()))) {
      Parts values;
      for (const Parts& operand : operands) values.push_back(operand[operand.size() == 1 ? 0 : i]);
      if (intrinsic != nullptr) {
        parts.push_back(builder().CreateIntrinsic(field.type, intrinsic->getIntrinsicID(), values));
        continue;
      }
      Instruction* scalar = instruction.clone();
      scalar->mutateType(field.type);
      for (auto [use, value] : zip(scalar->operands(), values)) use.set(value);
      parts.push_back(builder().Insert(scalar));
    }
    return parts;
  }

  const DataLayout& layout_;
};

}  // namespace

void splitAggregates(Compilation& compilation) {
  for (Function* function : definedFunctions(compilation.module)) AggregateSplitter(*function).run();
}

}  // namespace pka::compiler::spirv
