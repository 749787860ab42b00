// NVIDIA's compilers and the host's align an __int128 to 16 bytes, and AMD's data layout to 8. Changing the layout
// would silently move the fields of a struct that holds one. So before that, every such struct becomes a packed one
// with explicit padding, or plain bytes, and every index into one becomes an offset in bytes.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

bool holdsWideInteger(const llvm::Type* type) {
  return type->isAggregateType() && llvm::any_of(type->subtypes(), [](const llvm::Type* part) {
           return part->isIntegerTy(128) || holdsWideInteger(part);
         });
}

llvm::Type* asBytes(llvm::Type* type, const llvm::DataLayout& layout) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(type->getContext()), layout.getTypeAllocSize(type));
}

// Calls `visit` with the index and the offset of each field or element.
void forEachPart(llvm::Type* type, const llvm::DataLayout& layout,
                 llvm::function_ref<void(unsigned, llvm::Type*, std::uint64_t)> visit) {
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i) {
      visit(i, record->getElementType(i), layout.getStructLayout(record)->getElementOffset(i));
    }
    return;
  }
  llvm::Type* element = type->getArrayElementType();
  for (unsigned i = 0; i < type->getArrayNumElements(); ++i) visit(i, element, i * layout.getTypeAllocSize(element));
}

llvm::Constant* pack(llvm::Constant* value, const llvm::DataLayout& layout) {
  llvm::Type* type = value->getType();
  if (!holdsWideInteger(type)) return value;
  if (llvm::isa<llvm::UndefValue>(value)) return llvm::UndefValue::get(asBytes(type, layout));
  if (value->isNullValue()) return llvm::Constant::getNullValue(asBytes(type, layout));
  std::vector<llvm::Constant*> fields;
  std::uint64_t end = 0;
  const auto padTo = [&](std::uint64_t offset) {
    fields.push_back(
        llvm::Constant::getNullValue(llvm::ArrayType::get(llvm::Type::getInt8Ty(type->getContext()), offset - end)));
  };
  forEachPart(type, layout, [&](unsigned index, llvm::Type* part, std::uint64_t offset) {
    padTo(offset);
    fields.push_back(pack(value->getAggregateElement(index), layout));
    end = offset + layout.getTypeAllocSize(part);
  });
  padTo(layout.getTypeAllocSize(type));
  return llvm::ConstantStruct::getAnon(fields, true);
}

llvm::Value* loadParts(llvm::IRBuilder<>& builder, llvm::Type* type, llvm::Value* address, llvm::Align alignment) {
  if (!holdsWideInteger(type)) return builder.CreateAlignedLoad(type, address, alignment);
  llvm::Value* whole = llvm::PoisonValue::get(type);
  forEachPart(
      type, builder.GetInsertBlock()->getDataLayout(), [&](unsigned index, llvm::Type* part, std::uint64_t offset) {
        llvm::Value* at = builder.CreatePtrAdd(address, builder.getInt64(offset));
        whole =
            builder.CreateInsertValue(whole, loadParts(builder, part, at, commonAlignment(alignment, offset)), index);
      });
  return whole;
}

void storeParts(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Value* address, llvm::Align alignment) {
  if (!holdsWideInteger(value->getType())) {
    builder.CreateAlignedStore(value, address, alignment);
    return;
  }
  forEachPart(value->getType(), builder.GetInsertBlock()->getDataLayout(),
              [&](unsigned index, llvm::Type*, std::uint64_t offset) {
                storeParts(builder, builder.CreateExtractValue(value, index),
                           builder.CreatePtrAdd(address, builder.getInt64(offset)), commonAlignment(alignment, offset));
              });
}

llvm::AttributeList withBytesByValue(llvm::AttributeList attributes, unsigned count, const llvm::Module& module) {
  for (unsigned i = 0; i < count; ++i) {
    llvm::Type* type = attributes.getParamByValType(i);
    if (type == nullptr || !holdsWideInteger(type)) continue;
    attributes = attributes.replaceAttributeTypeAtIndex(module.getContext(), llvm::AttributeList::FirstArgIndex + i,
                                                        llvm::Attribute::ByVal, asBytes(type, module.getDataLayout()));
  }
  return attributes;
}

// A constant expression that indexes into such a struct, as a variable's initialiser may hold too.
void fixConstantIndices(llvm::Constant& base, const llvm::DataLayout& layout) {
  for (llvm::User* user : llvm::SmallVector<llvm::User*>(base.users())) {
    auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(user);
    if (expression == nullptr) continue;
    fixConstantIndices(*expression, layout);
    auto* index = llvm::dyn_cast<llvm::GEPOperator>(expression);
    llvm::APInt offset(64, 0);
    if (index == nullptr || !holdsWideInteger(index->getSourceElementType())) continue;
    if (!index->accumulateConstantOffset(layout, offset)) continue;
    expression->replaceAllUsesWith(llvm::ConstantExpr::getGetElementPtr(
        llvm::Type::getInt8Ty(base.getContext()), &base, llvm::ConstantInt::get(base.getContext(), offset)));
  }
}

void fixInstruction(llvm::Instruction& instruction, const llvm::DataLayout& layout) {
  llvm::IRBuilder<> builder(&instruction);
  if (auto* index = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    if (!holdsWideInteger(index->getSourceElementType())) return;
    llvm::Value* offset = llvm::emitGEPOffset(&builder, layout, index);
    replaceInstruction(*index, builder.CreatePtrAdd(index->getPointerOperand(), offset));
  } else if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    if (holdsWideInteger(local->getAllocatedType()))
      local->setAllocatedType(asBytes(local->getAllocatedType(), layout));
  } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    call->setAttributes(withBytesByValue(call->getAttributes(), call->arg_size(), *call->getModule()));
  } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
             load != nullptr && holdsWideInteger(load->getType())) {
    replaceInstruction(*load, loadParts(builder, load->getType(), load->getPointerOperand(), load->getAlign()));
  } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    if (!holdsWideInteger(store->getValueOperand()->getType())) return;
    storeParts(builder, store->getValueOperand(), store->getPointerOperand(), store->getAlign());
    store->eraseFromParent();
  }
}

}  // namespace

void fixLayout(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  const llvm::DataLayout& layout = module.getDataLayout();
  for (llvm::GlobalVariable& variable : module.globals()) fixConstantIndices(variable, layout);
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() || !holdsWideInteger(variable.getValueType())) continue;
    variable.setAlignment(layout.getPreferredAlign(&variable));
    variable.replaceInitializer(pack(variable.getInitializer(), layout));
  }
  for (llvm::Function& function : module) {
    function.setAttributes(withBytesByValue(function.getAttributes(), function.arg_size(), module));
  }
  for (llvm::Instruction* instruction : instructionsOf(module)) fixInstruction(*instruction, layout);
}

}  // namespace pka::compiler
