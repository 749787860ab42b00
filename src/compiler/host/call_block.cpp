#include "compiler/host/call_block.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

namespace pka::compiler::host {

using dialect::HostCall;
using dialect::HostServices;

llvm::Function* createEntry(llvm::Function& kernel, const llvm::Twine& name) {
  llvm::IRBuilder<> types(kernel.getContext());
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(types.getVoidTy(), {types.getPtrTy()}, false),
                                       llvm::GlobalValue::InternalLinkage, name, kernel.getParent());
  for (const llvm::Attribute attribute : kernel.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() || attribute.hasAttribute(llvm::Attribute::UWTable)) entry->addFnAttr(attribute);
  }
  entry->setDoesNotThrow();
  llvm::BasicBlock::Create(kernel.getContext(), "start", entry);
  return entry;
}

llvm::Value* fieldAddress(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), object, offset);
}

llvm::Value* loadPointer(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset) {
  return builder.CreateLoad(builder.getPtrTy(), fieldAddress(builder, object, offset));
}

llvm::Value* loadNumber(llvm::IRBuilderBase& builder, llvm::Value* object, std::size_t offset, unsigned index) {
  return builder.CreateLoad(builder.getInt32Ty(),
                            fieldAddress(builder, object, offset + index * sizeof(std::uint32_t)));
}

std::vector<llvm::Value*> unpackArguments(llvm::IRBuilderBase& builder, llvm::Value* call,
                                          const llvm::Function& kernel) {
  llvm::Value* addresses = loadPointer(builder, call, offsetof(HostCall, params));
  std::vector<llvm::Value*> values;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Value* address = loadPointer(builder, addresses, parameter.getArgNo() * sizeof(void*));
    if (kernel.getAttributes().hasParamAttr(parameter.getArgNo(), kStructArgument)) {
      const std::uint64_t bytes = parameter.getDereferenceableBytes();
      llvm::AllocaInst* aligned = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), bytes));
      aligned->setAlignment(parameter.getParamAlign().valueOrOne());
      builder.CreateMemCpy(aligned, aligned->getAlign(), address, llvm::Align(1), bytes);
      values.push_back(aligned);
    } else if (parameter.getType()->isIntegerTy(1)) {
      values.push_back(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), address)));
    } else {
      values.push_back(builder.CreateAlignedLoad(parameter.getType(), address, llvm::Align(1)));
    }
  }
  return values;
}

llvm::CallInst* callService(llvm::IRBuilderBase& builder, std::size_t service, llvm::Type* result, llvm::Value* call,
                            llvm::Value* thread, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Value*> all{call, thread};
  llvm::append_range(all, arguments);
  const auto types = llvm::map_to_vector(all, [](const llvm::Value* value) { return value->getType(); });
  llvm::Value* function = loadPointer(builder, loadPointer(builder, call, offsetof(HostCall, services)), service);
  return builder.CreateCall(llvm::FunctionType::get(result, types, false), function, all);
}

bool isFault(llvm::StringRef primitive) { return primitive == "__pka_trap" || primitive == "__pka_assert_fail"; }

void reportFault(llvm::IRBuilderBase& builder, llvm::StringRef primitive, llvm::Value* call, llvm::Value* thread,
                 llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* report = primitive == "__pka_trap"
                               ? callService(builder, offsetof(HostServices, trap), builder.getVoidTy(), call, thread,
                                             {builder.CreateGlobalString("called __trap()")})
                               : callService(builder, offsetof(HostServices, failAssertion), builder.getVoidTy(), call,
                                             thread, arguments.take_front(3));
  report->setDoesNotReturn();
  report->addFnAttr(llvm::Attribute::Cold);
}

llvm::Value* isCooperative(llvm::IRBuilderBase& builder, llvm::Value* call) {
  return builder.CreateIsNotNull(loadNumber(builder, call, offsetof(HostCall, isCooperative)));
}

llvm::Value* waitForGrid(llvm::IRBuilderBase& builder, llvm::Value* call, llvm::Value* thread) {
  return callService(builder, offsetof(HostServices, waitForGrid), builder.getVoidTy(), call, thread, {});
}

llvm::StringRef calleeName(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const auto* callee = call != nullptr ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
  return callee != nullptr ? callee->getName() : "";
}

}  // namespace pka::compiler::host
