// Host code may call some of CUDA's built-in functions, such as max, rsqrtf and __float2half. The device library
// defines those, but it also defines functions that host code must take from the C library, such as memcpy. Only the
// syntax tree tells the two kinds apart.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/hooks.h"
#include "compiler/ir/bitcode.h"

namespace pka::compiler {

void markLibraryFunctions(llvm::Module& module, clang::CodeGenerator& generator) {
  const std::string ownHeaders = compilerFile("include/");
  for (llvm::Function& function : module) {
    const clang::Decl* declaration =
        function.isDeclaration() ? generator.GetDeclForMangledName(function.getName()) : nullptr;
    if (declaration == nullptr || !declaration->hasAttr<clang::CUDADeviceAttr>()) continue;
    const clang::SourceManager& sources = declaration->getASTContext().getSourceManager();
    const clang::SourceLocation first = sources.getExpansionLoc(declaration->getCanonicalDecl()->getLocation());
    if (sources.getFilename(first).starts_with(ownHeaders)) function.addFnAttr(kFromDeviceLibrary);
  }
}

}  // namespace pka::compiler
