// For NVPTX, clang gives every atomic the system's scope, whichever one the source asks for. That is right everywhere
// but slow on GPUs, so the headers pass an atomic's address through a call that names its scope. This puts the scope on
// the atomic, and removes the call.
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {

void scopeAtomics(Compilation& compilation) {
  for (const std::string name : {"block", "device"}) {
    const llvm::SyncScope::ID scope = compilation.module.getContext().getOrInsertSyncScopeID(name);
    for (llvm::CallInst* marker : callsOf(compilation.module, "__pka_in_" + name + "_scope")) {
      for (llvm::User* user : marker->users()) {
        auto* access = llvm::cast<llvm::Instruction>(user);
        if (access->isAtomic()) llvm::setAtomicSyncScopeID(access, scope);
      }
      auto* fence = llvm::dyn_cast_if_present<llvm::FenceInst>(marker->getPrevNode());
      if (fence != nullptr && marker->use_empty()) fence->setSyncScopeID(scope);
      replaceInstruction(*marker, marker->getArgOperand(0));
    }
  }
}

}  // namespace pka::compiler
