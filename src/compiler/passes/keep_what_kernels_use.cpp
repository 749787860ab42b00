// A source may hold device functions that no kernel calls, and that this target could not compile. This makes
// everything internal but the kernels and the variables that the host may look up, and deletes what is then unused.
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

bool isVisibleToHost(const llvm::GlobalVariable& variable) {
  const bool isInFunction = variable.getName().starts_with("_ZZ");
  // Libraries are full of `inline constexpr` variables.
  const bool isInlineConstant =
      variable.hasLinkOnceLinkage() && variable.isConstant() && variable.getAddressSpace() == kGlobal;
  return variable.isExternallyInitialized() && !variable.hasLocalLinkage() && !isInFunction && !isInlineConstant &&
         variable.getAddressSpace() != kShared;
}

void setVisible(llvm::GlobalObject& object, bool isVisible) {
  object.setComdat(nullptr);
  if (object.isDeclaration()) return;
  object.setVisibility(llvm::GlobalValue::DefaultVisibility);
  if (isVisible) {
    object.setLinkage(llvm::GlobalValue::ExternalLinkage);
  } else if (!object.hasLocalLinkage()) {
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

}  // namespace

void keepWhatKernelsUse(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.hasAppendingLinkage()) {
      variable.eraseFromParent();  // a list such as llvm.used, or of the host's constructors
      continue;
    }
    const bool isVisible = isVisibleToHost(variable);
    setVisible(variable, isVisible);
    // Kernels cannot write a __constant__ variable, but the host can.
    if (isVisible && variable.getAddressSpace() == kConstant) variable.setConstant(false);
    variable.setExternallyInitialized(isVisible && !variable.isConstant());
  }
  for (llvm::Function& function : module) {
    // A standard header's inline copy of a C function is only a hint, and the target has the real one.
    if (function.hasAvailableExternallyLinkage() && !function.getName().starts_with("_Z")) function.deleteBody();
    setVisible(function, isKernel(function));
  }
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (const char* name : {"nvvm.annotations", "nvvmir.version", "llvm.ident"}) {
    if (llvm::NamedMDNode* list = module.getNamedMetadata(name)) list->eraseFromParent();
  }
  module.setModuleInlineAsm("");
  module.setSourceFileName("kernels");
  module.setModuleIdentifier("kernels");
  runLlvmPasses(compilation, "globaldce");
}

}  // namespace pka::compiler
