// NVPTX lets a local variable or a string live in the generic address space, and finds it a real one later. AMD's code
// generator and SPIR-V need to be told from the start.
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/functions.h"
#include "compiler/ir/variables.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

// The cast must stay clear of the allocas, which are static only while they come first in the function.
void moveToPrivateMemory(llvm::AllocaInst& local) {
  llvm::IRBuilder<> builder(&local);
  llvm::AllocaInst* moved = builder.CreateAlloca(local.getAllocatedType(), kPrivate, local.getArraySize());
  moved->setAlignment(local.getAlign());
  moved->takeName(&local);
  for (llvm::User* user : llvm::make_early_inc_range(local.users())) {
    auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user);
    if (marker == nullptr) continue;
    llvm::IRBuilder<>(marker).CreateIntrinsic(marker->getIntrinsicID(), {moved->getType()}, {moved});
    marker->eraseFromParent();
  }
  llvm::BasicBlock::iterator place = local.getIterator();
  while (llvm::isa<llvm::AllocaInst>(*place)) ++place;
  builder.SetInsertPoint(place);
  replaceInstruction(local, builder.CreateAddrSpaceCast(moved, local.getType()));
}

// Instead of `byval`, the callee makes its own copy of what the generic pointer points to.
void copyInCallee(llvm::Argument& parameter) {
  llvm::Function& function = *parameter.getParent();
  llvm::Type* type = parameter.getParamByValType();
  const llvm::Align alignment = parameter.getParamAlign().valueOrOne();
  parameter.removeAttr(llvm::Attribute::ByVal);
  if (function.isDeclaration()) return;
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  llvm::AllocaInst* copy = builder.CreateAlloca(type, kGeneric);
  copy->setAlignment(std::max(alignment, copy->getAlign()));
  parameter.replaceAllUsesWith(copy);
  builder.SetInsertPointPastAllocas(&function);
  builder.CreateMemCpy(copy, alignment, &parameter, alignment, function.getDataLayout().getTypeAllocSize(type));
  function.removeFnAttr(llvm::Attribute::Memory);
}

}  // namespace

void assignAddressSpaces(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() == kGeneric && !variable.hasAppendingLinkage()) moveToGlobalMemory(variable);
  }
  for (llvm::Function& function : module) {
    for (llvm::Argument& parameter : function.args()) {
      if (parameter.hasByValAttr() && !isKernel(function)) copyInCallee(parameter);
    }
  }
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(module)) {
    for (unsigned i = 0; i < call->arg_size(); ++i) call->removeParamAttr(i, llvm::Attribute::ByVal);
  }
  for (llvm::AllocaInst* local : instructionsOf<llvm::AllocaInst>(module)) {
    if (local->getAddressSpace() == kGeneric) moveToPrivateMemory(*local);
  }
}

}  // namespace pka::compiler
