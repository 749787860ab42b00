// Host code matters only where it can instantiate a kernel, or refer to a static device variable, which makes that
// variable visible to the host. Until a source declares something of the kind, the bodies of its host functions are
// skipped. That is quicker, and they may then hold whatever g++ accepts.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

bool isForDevice(const clang::Decl& declaration) {
  return declaration.hasAttr<clang::CUDADeviceAttr>() || declaration.hasAttr<clang::CUDAConstantAttr>() ||
         declaration.hasAttr<clang::CUDAGlobalAttr>();
}

bool makesHostCodeMatter(const clang::Decl& declaration) {
  const bool isUsers = !declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    return isUsers && isForDevice(*variable) && !variable->getType().isConstQualified() &&
           (variable->getStorageClass() == clang::SC_Static || variable->isInAnonymousNamespace());
  }
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function == nullptr || !function->isTemplated()) return false;
  // A host template may launch a kernel template that is declared later.
  return function->hasAttr<clang::CUDAGlobalAttr>() ||
         (isUsers && (!isForDevice(*function) || function->hasAttr<clang::CUDAHostAttr>()));
}

class HostCodeSkipper : public clang::ASTConsumer {
 public:
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    if (function == nullptr || function->isTemplated() || isForDevice(*function)) return false;
    // Whether these are empty decides whether a device variable may have their class.
    if (llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(function)) return false;
    matters_ = matters_ || searchNewDeclarations(*function->getTranslationUnitDecl());
    return !matters_;
  }

 private:
  bool searchNewDeclarations(const clang::DeclContext& scope) {
    // The last declaration seen may be a scope that has grown since.
    const clang::Decl* declaration = lastSeen_.lookup(&scope);
    if (declaration == nullptr) declaration = *scope.noload_decls_begin();  // not those of the precompiled prelude
    for (; declaration != nullptr; declaration = declaration->getNextDeclInContext()) {
      lastSeen_[&scope] = declaration;
      const auto* asTemplate = llvm::dyn_cast<clang::TemplateDecl>(declaration);
      const clang::Decl* inner = asTemplate != nullptr ? asTemplate->getTemplatedDecl() : declaration;
      if (inner == nullptr) continue;
      if (makesHostCodeMatter(*inner)) return true;
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(inner) &&
          searchNewDeclarations(*llvm::cast<clang::DeclContext>(inner))) {
        return true;
      }
    }
    return false;
  }

  llvm::DenseMap<const clang::DeclContext*, const clang::Decl*> lastSeen_;
  bool matters_ = false;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> makeHostCodeSkipper() { return std::make_unique<HostCodeSkipper>(); }

TokenWatcher makeBraceMatcher(clang::DiagnosticsEngine& diagnostics) {
  return [&diagnostics, open = std::vector<clang::SourceLocation>()](const clang::Token& token) mutable {
    if (token.is(clang::tok::l_brace)) {
      open.push_back(token.getLocation());
    } else if (token.is(clang::tok::r_brace) && !open.empty()) {
      open.pop_back();
    } else if (token.is(clang::tok::eof) && !open.empty()) {
      diagnostics.Report(token.getLocation(), clang::diag::err_expected) << clang::tok::r_brace;
      diagnostics.Report(open.back(), clang::diag::note_matching) << clang::tok::l_brace;
      open.clear();
    }
  };
}

}  // namespace pka::compiler
