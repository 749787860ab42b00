// Sources use names such as warpSize and half without declaring them, and other sources declare their own. So the
// headers put these in the namespace pka::fallback, where clang looks only if it has found the name nowhere else.
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/extensions.h"
#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

clang::DeclContext* findFallback(clang::ASTContext& context) {
  clang::DeclContext* space = context.getTranslationUnitDecl();
  for (const char* name : {"pka", "fallback"}) {
    if (space != nullptr) space = space->lookup(&context.Idents.get(name)).find_first<clang::NamespaceDecl>();
  }
  return space;
}

class FallbackNames : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    if (result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName) return false;
    if (fallback_ == nullptr) fallback_ = findFallback(result.getSema().getASTContext());
    if (fallback_ == nullptr) return false;
    for (clang::NamedDecl* found : fallback_->lookup(result.getLookupName())) result.addDecl(found);
    result.resolveKind();
    return !result.empty();
  }

 private:
  clang::DeclContext* fallback_ = nullptr;
};

}  // namespace

void provideFallbackNames(clang::Sema& sema) { sema.addExternalSource(llvm::makeIntrusiveRefCnt<FallbackNames>()); }

// clang does not ask about a qualified name. But a source that writes ::warpSize has shown that it means pka's.
TokenWatcher makeGlobalNameSupplier(clang::Sema& sema) {
  return [&sema, last = clang::tok::unknown, isGlobal = false](const clang::Token& token) mutable {
    clang::TranslationUnitDecl& global = *sema.getASTContext().getTranslationUnitDecl();
    if (isGlobal && token.is(clang::tok::identifier) && global.lookup(token.getIdentifierInfo()).empty()) {
      if (const clang::DeclContext* fallback = findFallback(sema.getASTContext())) {
        for (clang::NamedDecl* found : llvm::to_vector(fallback->lookup(token.getIdentifierInfo())))
          global.makeDeclVisibleInContext(found);
      }
    }
    isGlobal = token.is(clang::tok::coloncolon) && last != clang::tok::identifier;
    last = token.getKind();
  };
}

}  // namespace pka::compiler
