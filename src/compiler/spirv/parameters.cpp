// A SPIR-V kernel takes only numbers, pointers to global or shared memory, and structs by value. It gets dynamic shared
// memory through a parameter, which is added at the end.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

// A parameter that is passed as a struct.
struct ByValue {
  Type* type = nullptr;
  Align alignment;
  bool needsCopy = false;
};

ByValue byValueOf(const Argument& parameter) {
  const DataLayout& layout = parameter.getParent()->getDataLayout();
  Type* type = parameter.getType();
  if (Type* contents = parameter.getParamByValType()) {
    const Align alignment = parameter.getParamAlign().value_or(layout.getABITypeAlign(contents));
    // PoCL gives all threads the same struct, and drivers align it only as its words need.
    return {contents, alignment, !parameter.onlyReadsMemory() || alignment > 8};
  }
  const bool isNative = type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(1) ||
                        (type->isIntegerTy() && isNativeWidth(type->getIntegerBitWidth()));
  return isNative ? ByValue{} : ByValue{type, layout.getABITypeAlign(type)};
}

Value* convert(IRBuilderBase& builder, Argument& parameter, Type* oldType, const ByValue& byValue) {
  const Align given = std::min(byValue.alignment, Align(8));
  if (oldType->isIntegerTy(1)) return builder.CreateIsNotNull(&parameter);
  if (!oldType->isPointerTy()) return builder.CreateAlignedLoad(oldType, &parameter, given);
  if (!byValue.needsCopy) return builder.CreateAddrSpaceCast(&parameter, oldType);
  AllocaInst* copy = builder.CreateAlloca(byValue.type);
  copy->setAlignment(byValue.alignment);
  builder.CreateMemCpy(copy, byValue.alignment, &parameter, given, sizeOf(*copy));
  return copy;
}

void adapt(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  const FunctionType* old = kernel.getFunctionType();
  std::vector<ByValue> byValues;
  std::vector<Type*> types;
  for (const Argument& parameter : kernel.args()) {
    Type* type = parameter.getType();
    if (type->isIntegerTy(1)) type = Type::getInt8Ty(context);
    if (type->isPointerTy()) type = PointerType::get(context, kGlobal);
    if (byValues.emplace_back(byValueOf(parameter)).type != nullptr) type = PointerType::get(context, kPrivate);
    types.push_back(type);
  }
  if (any_of(sharedVariablesOf(kernel), [](const GlobalVariable* variable) { return variable->isDeclaration(); })) {
    types.push_back(PointerType::get(context, kShared));
  }

  Function* adapted = changeParameters(kernel, types, [&](IRBuilderBase& builder, Argument& parameter) {
    return convert(builder, parameter, old->getParamType(parameter.getArgNo()), byValues[parameter.getArgNo()]);
  });
  for (const auto& [parameter, byValue] : zip(adapted->args(), byValues)) {
    if (byValue.type == nullptr) continue;
    parameter.addAttr(Attribute::getWithByValType(context, byValue.type));
    parameter.addAttr(Attribute::getWithAlignment(context, std::min(byValue.alignment, Align(8))));
  }
}

}  // namespace

void adaptParameters(Compilation& compilation) {
  for (Function* kernel : kernelsOf(compilation.module)) adapt(*kernel);
}

}  // namespace pka::compiler::spirv
