// After `const float scale = 2.5f`, nvcc lets `scale` be part of an array's bound or any other constant expression, as
// C++ allows only for integers. So such a variable is made constexpr as soon as its initial value has been read.
#include <clang/Sema/Sema.h>

#include "compiler/frontend/extensions.h"

namespace pka::compiler {
namespace {

class FloatPromoter {
 public:
  explicit FloatPromoter(clang::Sema& sema) : sema_(sema) {}

  void operator()(const clang::Token& token) {
    if (variable_ != nullptr && variable_->hasInit()) promote(*std::exchange(variable_, nullptr));
    // The parser declares a variable before it moves past the `=`.
    if (initialised_ != nullptr) notice(*initialised_);
    initialised_ = token.isOneOf(clang::tok::equal, clang::tok::l_brace, clang::tok::l_paren) ? name_ : nullptr;
    name_ = token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr;
  }

 private:
  void notice(const clang::IdentifierInfo& name) {
    const auto innermost = sema_.IdResolver.begin(&name);
    auto* variable = innermost != sema_.IdResolver.end() ? llvm::dyn_cast<clang::VarDecl>(*innermost) : nullptr;
    if (variable == nullptr || variable->hasInit() || llvm::isa<clang::ParmVarDecl>(variable)) return;
    // The host may change a variable in device memory.
    if (variable->getType().isConstQualified() && !variable->hasAttrs()) variable_ = variable;
  }

  static void promote(clang::VarDecl& variable) {
    const clang::QualType type = variable.getType();
    if (variable.isConstexpr() || !type->isRealFloatingType() || type.isVolatileQualified()) return;
    const clang::Expr& value = *variable.getInit();
    if (value.isValueDependent() || !value.isCXX11ConstantExpr(variable.getASTContext())) return;
    variable.setConstexpr(true);
    llvm::SmallVector<clang::PartialDiagnosticAt> notes;
    if (!variable.hasConstantInitialization()) variable.checkForConstantInitialization(notes);
  }

  clang::Sema& sema_;
  const clang::IdentifierInfo* name_ = nullptr;         // the last token, if it was a name
  const clang::IdentifierInfo* initialised_ = nullptr;  // the name before the last token, if that may start a value
  clang::VarDecl* variable_ = nullptr;                  // its initial value is being read
};

}  // namespace

TokenWatcher makeFloatPromoter(clang::Sema& sema) { return FloatPromoter(sema); }

}  // namespace pka::compiler
