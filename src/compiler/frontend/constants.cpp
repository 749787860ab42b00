// clang puts every `const` variable in constant memory, where nvcc puts only those marked __constant__. That memory has
// 64 KiB, and is slow when the lanes of a warp read different addresses, as they do in a look-up table.
#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/hooks.h"
#include "compiler/ir/variables.h"

namespace pka::compiler {

void keepTablesOutOfConstantMemory(llvm::Module& module, clang::CodeGenerator& generator) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != kConstant) continue;
    const clang::Decl* declaration = generator.GetDeclForMangledName(variable.getName());
    const auto* mark = declaration != nullptr ? declaration->getAttr<clang::CUDAConstantAttr>() : nullptr;
    if (mark == nullptr || mark->isImplicit()) moveToGlobalMemory(variable);
  }
}

}  // namespace pka::compiler
