// clang has no flag that turns these errors off, though nvcc at most warns of them, and though clang goes on from each
// with a syntax tree that means what nvcc's does. So the printer of diagnostics drops them.
#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/extensions.h"
#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

class ForgivingPrinter : public clang::TextDiagnosticPrinter {
 public:
  explicit ForgivingPrinter(clang::CompilerInstance& instance)
      : TextDiagnosticPrinter(llvm::errs(), instance.getDiagnosticOpts()), instance_(instance) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    if (diagnostic.getID() == clang::diag::err_typecheck_ordered_comparison_of_pointer_and_zero) {
      if (getNumErrors() != 0) return;                             // the build fails anyway
      instance_.getDiagnostics().setSuppressAllDiagnostics(true);  // which is what needsLaxComparisons looks for
      ++NumErrors;
      return;
    }
    if (level != clang::DiagnosticsEngine::Note) isDropping_ = isForgiven(diagnostic);
    if (!isDropping_) {
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
    } else if (getNumErrors() == 0) {
      instance_.getDiagnostics().Reset(/*soft=*/true);  // it has counted the error already
    }
  }

 private:
  [[nodiscard]] bool isForgiven(const clang::Diagnostic& diagnostic) const {
    switch (diagnostic.getID()) {
      case clang::diag::err_pragma_loop_precedes_nonloop:
      case clang::diag::err_pragma_loop_compatibility:
      case clang::diag::err_switch_into_protected_scope:
        return true;
      case clang::diag::err_requires_positive_value:  // `#pragma unroll -1`, which the parser then drops
        return instance_.getSema().getCurFunctionDecl(/*AllowLambda=*/true) != nullptr &&
               !instance_.getSema().inTemplateInstantiation();
      case clang::diag::err_cuda_nonstatic_constdev:  // a local `__device__ __shared__`
        return precedesShared(diagnostic.getLocation());
      case clang::diag::err_explicit_instantiation_not_known:
        // It lacks the template's qualifiers. A source that calls the function instantiates it all the same.
        return namesDeviceTemplates(clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(0)));
      case clang::diag::err_ref_bad_target: {
        // A __host__ __device__ function uses something of the host's, which is refused later if a kernel can reach it.
        // Only a report that clang held back until the end of the source has left the use in the tree.
        constexpr unsigned kUser = 3;
        return diagnostic.getRawArg(kUser) == static_cast<unsigned>(clang::CUDAFunctionTarget::HostDevice) &&
               instance_.getSema().getCurFunctionDecl(/*AllowLambda=*/true) == nullptr;
      }
      default:
        return false;
    }
  }

  [[nodiscard]] bool precedesShared(clang::SourceLocation attribute) const {
    const clang::SourceManager& sources = instance_.getSourceManager();
    const clang::SourceLocation qualifier = sources.getSpellingLoc(sources.getImmediateMacroCallerLoc(attribute));
    const auto next = clang::Lexer::findNextToken(qualifier, sources, instance_.getLangOpts());
    return next && next->is(clang::tok::raw_identifier) && next->getRawIdentifier() == "__shared__";
  }

  [[nodiscard]] bool namesDeviceTemplates(clang::DeclarationName name) const {
    const clang::DeclContextLookupResult found = instance_.getSema().CurContext->getRedeclContext()->lookup(name);
    return !found.empty() && llvm::all_of(found, [](const clang::NamedDecl* each) {
      return each->getAsFunction() != nullptr && each->getAsFunction()->hasAttr<clang::CUDADeviceAttr>();
    });
  }

  clang::CompilerInstance& instance_;
  bool isDropping_ = false;  // notes share the fate of the diagnostic before them
};

}  // namespace

std::unique_ptr<clang::DiagnosticConsumer> makeForgivingPrinter(clang::CompilerInstance& instance) {
  return std::make_unique<ForgivingPrinter>(instance);
}

bool needsLaxComparisons(const clang::CompilerInstance& failed) {
  return failed.getDiagnostics().getSuppressAllDiagnostics();
}

}  // namespace pka::compiler
