// clang and nvcc disagree about declarations. Above all, clang overloads functions on __host__ and __device__, where
// nvcc merges the qualifiers of all declarations.
//
// pka/kernel.h has clang put the attribute `pka_declared` on every function and every __shared__ variable. Its handler
// runs before clang compares the declaration with earlier ones, and adjusts it so that clang does what nvcc would.
#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

using clang::CUDADeviceAttr;
using clang::CUDAHostAttr;

template <typename Attribute>
void addIfAbsent(clang::Decl& declaration) {
  if (!declaration.hasAttr<Attribute>()) declaration.addAttr(Attribute::CreateImplicit(declaration.getASTContext()));
}

template <typename Attribute>
bool isWritten(const clang::Decl& declaration) {
  return declaration.hasAttr<Attribute>() && !declaration.getAttr<Attribute>()->isImplicit();
}

bool isQualified(const clang::Decl& function) {
  return function.hasAttr<CUDAHostAttr>() || function.hasAttr<CUDADeviceAttr>() ||
         function.hasAttr<clang::CUDAGlobalAttr>();
}

// The C library, and the parts of C++'s that are not constexpr but suit a device. Whether the target really has such a
// function is checked once it is known to be called.
bool isStandardFunction(const clang::FunctionDecl& function) {
  if (!function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation())) return false;
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    return method->getParent()->isInStdNamespace() && method->getParent()->getName() == "complex";
  }
  if (function.getDeclName().isAnyOperatorNewOrDelete()) return function.isInlineSpecified();  // the placement forms
  const clang::IdentifierInfo* name = function.getIdentifier();
  if (name != nullptr && function.getASTContext().BuiltinInfo.isTSBuiltin(name->getBuiltinID())) {
    return false;  // an instruction of the host's processor, such as _mm_pause
  }
  return function.isInExternCContext() || function.isInStdNamespace();
}

// An inline function is compiled only if it is called. The host's side still needs every function.
void compileOnlyIfCalled(clang::FunctionDecl& function) {
  if (function.getLangOpts().CUDAIsDevice) function.setImplicitlyInline();
}

void mergeExecutionSpaces(clang::FunctionDecl& function, clang::FunctionDecl& earlier) {
  const auto isOnly = [](const clang::Decl& one, bool onDevice) {
    return isWritten<CUDADeviceAttr>(one) == onDevice && isWritten<CUDAHostAttr>(one) != onDevice;
  };
  // Code that is written for clang may overload on purpose.
  if ((isOnly(function, true) && isOnly(earlier, false)) || (isOnly(function, false) && isOnly(earlier, true))) return;
  const auto share = [&]<typename Attribute>(Attribute* /*tag*/) {
    if (!function.hasAttr<Attribute>() && !earlier.hasAttr<Attribute>()) return;
    addIfAbsent<Attribute>(function);
    for (clang::FunctionDecl* each : earlier.redecls()) addIfAbsent<Attribute>(*each);
  };
  // A source's own host version of a standard function must not be compiled for the device unless a kernel calls it.
  if (!isQualified(function) && isStandardFunction(earlier)) compileOnlyIfCalled(function);
  share(static_cast<clang::CUDAGlobalAttr*>(nullptr));
  if (function.hasAttr<clang::CUDAGlobalAttr>()) return;
  share(static_cast<CUDAHostAttr*>(nullptr));
  share(static_cast<CUDADeviceAttr*>(nullptr));
}

// A __host__ __device__ function may use the host's functions on paths that no kernel takes. clang reports such a use
// at once in a function that other sources can call, but leaves it to forgiven_errors.cpp in an inline one.
void delayChecksOfHostUses(clang::FunctionDecl& function) {
  if (!isWritten<CUDAHostAttr>(function) || !isWritten<CUDADeviceAttr>(function)) return;
  if (function.isInlined() || function.isTemplated() || function.getLexicalDeclContext()->isRecord()) return;
  if (function.getStorageClass() == clang::SC_Static) return;
  function.setImplicitlyInline();
  addIfAbsent<clang::UsedAttr>(function);
}

// clang finds the template of an explicit specialisation only if the two have the same qualifiers.
void copyQualifiersOfTemplate(clang::FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  if (lists == 0 || !function.getTemplateParameterList(lists - 1)->empty()) return;
  const clang::FunctionDecl* primary = nullptr;
  for (clang::NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    if (!llvm::isa<clang::FunctionTemplateDecl>(found)) continue;
    primary = found->getAsFunction();
    if (!isWritten<CUDADeviceAttr>(*primary)) return;
    if (function.hasAttr<CUDADeviceAttr>() && isWritten<CUDAHostAttr>(*primary) == function.hasAttr<CUDAHostAttr>())
      return;
  }
  if (primary == nullptr) return;
  // One that was written for the host must not be compiled for the device unless a kernel calls it.
  if (!function.hasAttr<CUDADeviceAttr>()) compileOnlyIfCalled(function);
  function.dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  function.addAttr(CUDADeviceAttr::Create(function.getASTContext(), function.getLocation()));
  if (isWritten<CUDAHostAttr>(*primary))
    function.addAttr(CUDAHostAttr::Create(function.getASTContext(), function.getLocation()));
}

void declareFunction(clang::Sema& sema, clang::FunctionDecl& function) {
  if (!sema.getSourceManager().isInSystemHeader(function.getLocation())) {
    copyQualifiersOfTemplate(function);
    if (sema.getLangOpts().CUDAIsDevice) delayChecksOfHostUses(function);
  }
  if (!isQualified(function) && isStandardFunction(function)) {
    addIfAbsent<CUDAHostAttr>(function);
    addIfAbsent<CUDADeviceAttr>(function);
  }
  // clang declares the global `new` and `delete` twice itself, once for each side.
  if (!function.getDeclName() || function.getDeclName().isAnyOperatorNewOrDelete()) return;
  for (clang::NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    clang::FunctionDecl* earlier = found->getAsFunction();
    if (earlier == nullptr || earlier == &function || earlier->isImplicit()) continue;
    if (earlier->getNumParams() != function.getNumParams() || (!isQualified(*earlier) && !isQualified(function)))
      continue;
    if (!sema.IsOverload(&function, earlier, false, false)) return mergeExecutionSpaces(function, *earlier);
  }
}

struct DeclarationHook : clang::ParsedAttrInfo {
  DeclarationHook() {
    static constexpr Spelling kSpellings[] = {{clang::ParsedAttr::AS_GNU, "pka_declared"},
                                              {clang::ParsedAttr::AS_GNU, "pka_managed"}};
    Spellings = kSpellings;
    IsSupportedByPragmaAttribute = 1;
  }

  void getPragmaAttributeMatchRules(llvm::SmallVectorImpl<std::pair<clang::attr::SubjectMatchRule, bool>>& rules,
                                    const clang::LangOptions& /*language*/) const override {
    rules.emplace_back(clang::attr::SubjectMatchRule_function, true);
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) declareFunction(sema, *function);
    if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      (attribute.getAttrName()->isStr("pka_managed") ? declareManagedVariable : declareSharedVariable)(*variable);
    }
    return AttributeApplied;
  }
};

const clang::ParsedAttrInfoRegistry::Add<DeclarationHook> kRegistration("pka_declared", "");

// clang asks its external sources for pending instantiations at the end of the source, just before it would report a
// pragma that is still open.
class PragmaCloser : public clang::ExternalSemaSource {
 public:
  explicit PragmaCloser(clang::Sema& sema) : sema_(sema) {}

  void ReadPendingInstantiations(
      llvm::SmallVectorImpl<std::pair<clang::ValueDecl*, clang::SourceLocation>>& /*pending*/) override {
    sema_.PragmaAttributeStack.clear();
  }

 private:
  clang::Sema& sema_;
};

}  // namespace

void endDeclarationHookWithSource(clang::Sema& sema) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<PragmaCloser>(sema));
}

}  // namespace pka::compiler
