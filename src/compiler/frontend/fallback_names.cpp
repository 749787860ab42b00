// Sources use names such as warpSize and half without declaring them, and other sources declare their own. So the
// headers put these in the namespace pka::fallback, where clang looks only if it has found the name nowhere else.
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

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
  static clang::DeclContext* findFallback(clang::ASTContext& context) {
    clang::DeclContext* space = context.getTranslationUnitDecl();
    for (const char* name : {"pka", "fallback"}) {
      if (space != nullptr) space = space->lookup(&context.Idents.get(name)).find_first<clang::NamespaceDecl>();
    }
    return space;
  }

  clang::DeclContext* fallback_ = nullptr;
};

}  // namespace

void provideFallbackNames(clang::Sema& sema) { sema.addExternalSource(llvm::makeIntrusiveRefCnt<FallbackNames>()); }

}  // namespace pka::compiler
