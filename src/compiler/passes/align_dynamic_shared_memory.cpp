// Sources declare dynamic shared memory as bytes and cast it, counting on the alignment of 16 that nvcc gives it. All
// the declarations name the same memory, so they become one.
#include <llvm/IR/Module.h>

#include "compiler/passes/passes.h"

namespace pka::compiler {

void alignDynamicSharedMemory(Compilation& compilation) {
  llvm::GlobalVariable* first = nullptr;
  for (llvm::GlobalVariable& array : llvm::make_early_inc_range(compilation.module.globals())) {
    if (array.getAddressSpace() != kShared || !array.isDeclaration()) continue;
    if (first == nullptr) first = &array;
    first->setAlignment(std::max({llvm::Align(16), first->getAlign().valueOrOne(), array.getAlign().valueOrOne()}));
    if (&array == first) continue;
    // LLVM takes two variables never to overlap, and would reorder accesses through the two names.
    array.replaceAllUsesWith(first);
    array.eraseFromParent();
  }
}

}  // namespace pka::compiler
