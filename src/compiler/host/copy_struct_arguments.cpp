// Each thread has its own copy of a struct that a kernel takes by value, but most kernels only read it. This makes the
// copy explicit, from memory that never changes, so that the optimiser can drop it.
#include "compiler/host/call_block.h"
#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {

void copyStructArguments(Compilation& compilation) {
  for (llvm::Function* kernel : kernelsOf(compilation.module)) {
    llvm::IRBuilder<> builder(&kernel->getEntryBlock(), kernel->getEntryBlock().begin());
    builder.SetCurrentDebugLocation({});
    for (llvm::Argument& argument : kernel->args()) {
      if (!argument.hasByValAttr()) continue;
      llvm::Type* type = argument.getParamByValType();
      const llvm::DataLayout& layout = kernel->getDataLayout();
      const llvm::Align alignment = std::max(argument.getParamAlign().valueOrOne(), layout.getPrefTypeAlign(type));
      llvm::AllocaInst* copy = builder.CreateAlloca(type);
      copy->setAlignment(alignment);
      argument.replaceAllUsesWith(copy);
      builder.CreateMemCpy(copy, alignment, &argument, alignment, layout.getTypeAllocSize(type));

      argument.removeAttr(llvm::Attribute::ByVal);
      argument.removeAttr(llvm::Attribute::Alignment);
      llvm::AttrBuilder facts(kernel->getContext());
      facts.addAttribute(llvm::Attribute::NoAlias).addAttribute(llvm::Attribute::ReadOnly).addAlignmentAttr(alignment);
      facts.addDereferenceableAttr(layout.getTypeAllocSize(type)).addAttribute(kStructArgument);
      argument.addAttrs(facts);
    }
  }
}

}  // namespace pka::compiler::host
