#include "compiler/ir/functions.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace pka::compiler {

bool isKernel(const llvm::Function& function) {
  const llvm::CallingConv::ID convention = function.getCallingConv();
  return convention == llvm::CallingConv::PTX_Kernel || convention == llvm::CallingConv::AMDGPU_KERNEL ||
         convention == llvm::CallingConv::SPIR_KERNEL;
}

std::vector<llvm::Function*> kernelsOf(llvm::Module& module) {
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : module) {
    if (isKernel(function) && !function.isDeclaration()) kernels.push_back(&function);
  }
  return kernels;
}

std::vector<llvm::CallInst*> callsOf(llvm::Module& module, llvm::StringRef name) {
  std::vector<llvm::CallInst*> calls;
  if (llvm::Function* function = module.getFunction(name)) {
    for (llvm::Use& use : function->uses()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) calls.push_back(call);
    }
  }
  return calls;
}

FunctionSet functionsThatReach(llvm::Module& module, llvm::function_ref<bool(const llvm::Instruction&)> matches) {
  FunctionSet found;
  std::vector<const llvm::Function*> pending;
  std::vector<const llvm::Function*> indirectCallers;
  const auto add = [&](const llvm::Function* function) {
    if (found.insert(function).second) pending.push_back(function);
  };
  for (llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->isIndirectCall()) indirectCallers.push_back(&function);
      if (matches(instruction)) add(&function);
    }
  }
  while (!pending.empty()) {
    const llvm::Function* callee = pending.back();
    pending.pop_back();
    for (const llvm::Use& use : callee->uses()) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) {
        add(call->getFunction());
      } else if (!isKernel(*callee)) {
        llvm::for_each(std::exchange(indirectCallers, {}), add);
      }
    }
  }
  return found;
}

bool releasesWrites(const llvm::Instruction& instruction) {
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic;
  if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) ordering = fence->getOrdering();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) ordering = store->getOrdering();
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) ordering = update->getOrdering();
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) ordering = swap->getSuccessOrdering();
  return llvm::isReleaseOrStronger(ordering);
}

llvm::CallInst* callByName(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments) {
  const auto types = llvm::map_to_vector(arguments, [](const llvm::Value* value) { return value->getType(); });
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::string symbol = name.str();
  llvm::Function* callee = module.getFunction(symbol);
  auto* type = llvm::FunctionType::get(result, types, false);
  if (callee == nullptr) {
    callee = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, symbol, module);
    callee->setConvergent();
    callee->setDoesNotThrow();
  }
  llvm::CallInst* call = builder.CreateCall(type, callee, arguments);
  call->setCallingConv(callee->getCallingConv());
  return call;
}

void replaceInstruction(llvm::Instruction& instruction, llvm::Value* value) {
  if (!instruction.use_empty()) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

llvm::Instruction* freezeResult(llvm::Instruction& instruction) {
  auto* frozen = llvm::cast<llvm::Instruction>(llvm::IRBuilder<>(instruction.getNextNode()).CreateFreeze(&instruction));
  instruction.replaceUsesWithIf(frozen, [frozen](const llvm::Use& use) { return use.getUser() != frozen; });
  return frozen;
}

llvm::Function* changeParameters(llvm::Function& kernel, llvm::ArrayRef<llvm::Type*> types,
                                 llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Argument&)> convert) {
  auto* changed = llvm::Function::Create(llvm::FunctionType::get(kernel.getReturnType(), types, false),
                                         kernel.getLinkage(), kernel.getAddressSpace());
  kernel.getParent()->getFunctionList().insert(kernel.getIterator(), changed);
  changed->copyAttributesFrom(&kernel);
  changed->copyMetadata(&kernel, 0);
  changed->takeName(&kernel);
  changed->splice(changed->begin(), &kernel);

  llvm::IRBuilder<> builder(&changed->getEntryBlock(), changed->getEntryBlock().begin());
  builder.SetCurrentDebugLocation({});
  for (llvm::Argument& old : kernel.args()) {
    llvm::Argument& parameter = *changed->getArg(old.getArgNo());
    parameter.takeName(&old);
    const bool isSame = parameter.getType() == old.getType();
    if (!isSame) {
      changed->setAttributes(changed->getAttributes().removeParamAttributes(kernel.getContext(), old.getArgNo()));
    }
    old.replaceAllUsesWith(isSame ? &parameter : convert(builder, parameter));
  }
  kernel.replaceAllUsesWith(changed);
  kernel.eraseFromParent();
  return changed;
}

}  // namespace pka::compiler
