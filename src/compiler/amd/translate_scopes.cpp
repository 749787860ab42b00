// Atomics and fences name the threads that they order, and each vendor has its own names for them.
#include "compiler/amd/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler {

void translateScopes(Compilation& compilation) {
  llvm::LLVMContext& context = compilation.module.getContext();
  for (llvm::Instruction* instruction : instructionsOf(compilation.module)) {
    const std::optional<llvm::SyncScope::ID> scope = llvm::getAtomicSyncScopeID(instruction);
    const llvm::StringRef name = scope ? context.getSyncScopeName(*scope).value_or("") : "";
    if (name == "block") llvm::setAtomicSyncScopeID(instruction, context.getOrInsertSyncScopeID("workgroup"));
    if (name == "device" || name == "cluster") {
      llvm::setAtomicSyncScopeID(instruction, context.getOrInsertSyncScopeID("agent"));
    }
  }
}

}  // namespace pka::compiler
