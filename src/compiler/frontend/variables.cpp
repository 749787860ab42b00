// Where clang and nvcc disagree about variables in device memory.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/hooks.h"
#include "compiler/ir/variables.h"

namespace pka::compiler {
namespace {

// clang refuses a __shared__ variable whose constructor does something, where nvcc does not run it. It has no one way
// to be told that a variable has no initialiser.
void leaveUninitialised(clang::VarDecl& variable) {
  clang::ASTContext& context = variable.getASTContext();
  if (variable.getType()->isArrayType()) {
    variable.addAttr(clang::LoaderUninitializedAttr::CreateImplicit(context));
  } else if (variable.isTemplated()) {
    // An instance of such a loop variable waits for the loop to initialise it. Asking for the alignment that it has
    // anyway completes its type.
    variable.setObjCForDecl(true);
    variable.addAttr(clang::AlignedAttr::CreateImplicit(context, false, variable.getTypeSourceInfo()));
  } else if (variable.getType()->isRecordType()) {
    variable.demoteThisDefinitionToDeclaration();
  }
}

}  // namespace

void declareSharedVariable(clang::VarDecl& variable) {
  if (llvm::isa<clang::ParmVarDecl>(variable)) return;
  if (variable.hasLocalStorage()) variable.setStorageClass(clang::SC_Static);
  variable.addAttr(clang::CUDASharedAttr::Create(variable.getASTContext(), variable.getLocation()));
  if (!variable.hasExternalStorage() && (variable.isLocalVarDecl() || variable.getType()->isArrayType())) {
    leaveUninitialised(variable);
  }
}

void declareManagedVariable(clang::VarDecl& variable) {
  variable.addAttr(clang::HIPManagedAttr::Create(variable.getASTContext(), variable.getLocation()));
}

void placeVariables(llvm::Module& module, clang::CodeGenerator& generator) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.getName().ends_with(".managed")) {
      // Kernels reach a __managed__ variable through a pointer, and its first value comes from the host's copy.
      variable.setExternallyInitialized(false);
    } else if (variable.getAddressSpace() == kConstant) {
      // clang puts every `const` variable in constant memory, where nvcc puts only those marked __constant__. That
      // memory has 64 KiB, and is slow when the lanes of a warp read different addresses, as in a look-up table.
      const clang::Decl* declaration = generator.GetDeclForMangledName(variable.getName());
      const auto* mark = declaration != nullptr ? declaration->getAttr<clang::CUDAConstantAttr>() : nullptr;
      if (mark == nullptr || mark->isImplicit()) moveToGlobalMemory(variable);
    } else if (variable.getAddressSpace() == kShared && variable.isDeclaration() &&
               !variable.getValueType()->isEmptyTy()) {
      // An `extern __shared__` variable that has a size is not dynamic shared memory: nvcc defines it.
      variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
      variable.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
}

}  // namespace pka::compiler
